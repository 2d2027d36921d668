#!/usr/bin/env bash
# Keycloak on KEYCLOAK_PORT: realm "test", client "reader", secret "readersecret", scope "catalog".
# The client "brief" is the same, but its tokens last 8 seconds.
# The realm "team", in team-realm.json, is for people who sign in, and for token exchange.
set -eu
. "$(dirname "$0")/common.sh"

version=26.7.3
home=$CACHE/keycloak/keycloak-$version
need_java25
artifact keycloak "org.keycloak:keycloak-quarkus-dist:$version:tar.gz"
once "$home" tar xzf "$CACHE/keycloak/keycloak-quarkus-dist-$version.tar.gz" -C "$CACHE/keycloak"
claim keycloak "$KEYCLOAK_PORT" "$(cksum <"$HERE/team-realm.json")"
mkdir -p "$home/data/import"
cp "$HERE/team-realm.json" "$home/data/import"
cat >"$home/data/import/test-realm.json" <<JSON
{
  "realm": "test",
  "enabled": true,
  "accessTokenLifespan": 300,
  "clientScopes": [{"name": "catalog", "protocol": "openid-connect"}],
  "clients": [{
    "clientId": "reader",
    "secret": "readersecret",
    "serviceAccountsEnabled": true,
    "standardFlowEnabled": false,
    "optionalClientScopes": ["catalog"]
  }, {
    "clientId": "brief",
    "secret": "readersecret",
    "serviceAccountsEnabled": true,
    "standardFlowEnabled": false,
    "optionalClientScopes": ["catalog"],
    "attributes": {"access.token.lifespan": "8"}
  }]
}
JSON
export JAVA_HOME=$JAVA25_HOME JAVA_OPTS_KC_HEAP=-Xmx768m JAVA_OPTS_APPEND=-XX:TieredStopAtLevel=1
launch "$home/bin/kc.sh" start-dev --db=dev-mem --import-realm \
  --http-host=127.0.0.1 --http-port="$KEYCLOAK_PORT"
await 600 curl -fsS -m 10 "http://127.0.0.1:$KEYCLOAK_PORT/realms/test/.well-known/openid-configuration"
