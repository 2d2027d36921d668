#!/usr/bin/env bash
# Prints the path of three million US flights of 2001, from the Bureau of Transportation Statistics
# by way of the npm package vega-datasets. Beside it lies birdstrikes.csv, 10,000 reports to the
# Federal Aviation Administration.
set -eu
. "$(dirname "$0")/common.sh"

unpack() {
  mkdir -p "$1"
  cd "$1"
  tar -xzf "$(npm pack --silent --ignore-scripts vega-datasets@3.3.1)" --strip-components=2 \
    package/data/flights-3m.parquet package/data/birdstrikes.csv
  rm ./*.tgz
}
once "$CACHE/vega-datasets" unpack "$CACHE/vega-datasets"
echo "$CACHE/vega-datasets/flights-3m.parquet"
