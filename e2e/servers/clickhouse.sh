#!/usr/bin/env bash
# Runs Node.js, with ClickHouse installed as the package chdb, on the given arguments.
set -eu
. "$(dirname "$0")/common.sh"

once "$CACHE/chdb" npm install --no-audit --no-fund --ignore-scripts --loglevel=error \
  --prefix "$CACHE/chdb" chdb@3.4.0
installed
NODE_PATH=$CACHE/chdb/node_modules exec node "$@"
