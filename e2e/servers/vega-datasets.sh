#!/usr/bin/env bash
# Prints the folder of the npm package vega-datasets: public data in data/, described by
# datapackage.json.
set -eu
. "$(dirname "$0")/common.sh"

unpack() {
  mkdir -p "$1"
  cd "$1"
  tar -xzf "$(npm pack --silent --ignore-scripts vega-datasets@3.3.1)" --strip-components=1 \
    package/data package/datapackage.json
  rm ./*.tgz
}
once "$CACHE/vega-datasets-3.3.1" unpack "$CACHE/vega-datasets-3.3.1"
echo "$CACHE/vega-datasets-3.3.1"
