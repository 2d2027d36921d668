#!/usr/bin/env bash
# The built server, as its users meet it: the official MCP clients, and the questions that people ask.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=e2e/servers/common.sh
. e2e/servers/common.sh

# The conformance suite needs Node.js 22.
need_node22
(cd e2e/mcp && npm ci --ignore-scripts --no-audit --no-fund && npm run check && npm test)

# The benchmark's one script of JavaScript has no package of its own.
(cd e2e && mcp/node_modules/.bin/biome ci --error-on-warnings --indent-style=space --line-width=100 bench_clickhouse.cjs)

e2e/run.sh CommonQuestionsIT
