#!/usr/bin/env bash
# Prints the path of three million US flights of 2001, from the Bureau of Transportation Statistics
# by way of the npm package vega-datasets. Beside it lies birdstrikes.csv, 10,000 reports to the
# Federal Aviation Administration.
set -eu
folder=$("$(dirname "$0")/vega-datasets.sh")
echo "$folder/data/flights-3m.parquet"
