#!/usr/bin/env bash
# Tables that real Spark and Trino have written, read here.
set -euo pipefail
cd "$(dirname "$0")/../.."
trap e2e/servers/stop.sh EXIT
e2e/run.sh WrittenByEnginesIT

# An analyst's questions on public data.
e2e/run.sh AnalystQuestionsIT
