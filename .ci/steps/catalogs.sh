#!/usr/bin/env bash
# One suite against real catalogs and stores, faults that take real processes, and the sandbox's clients.
set -euo pipefail
work=$(mktemp -d)
export ICEBERG_EXPLORER_E2E_RUN=$work/run ICEBERG_EXPLORER_E2E_PORT=${ICEBERG_EXPLORER_E2E_PORT:-18400}
sandbox=
trap '[ -z "$sandbox" ] || kill "$sandbox"; e2e/servers/stop.sh; rm -rf "$work"' EXIT

e2e/run.sh ProcessFaultsIT RestServletIT ServerPlanningIT AzuriteIT NessieIT NessieSigningIT TeamSignInIT
e2e/servers/stop.sh

: >"$work/address"
java -cp "$(cat e2e/target/classpath)" io.icebergexplorer.server.Main \
  sandbox --dir "$work/sandbox" --port 0 >"$work/address" &
sandbox=$!
until uri=$(grep -o 'http://.*' "$work/address"); do
  kill -0 "$sandbox"
  sleep 0.2
done
e2e/sandbox-clients.sh "$uri"
