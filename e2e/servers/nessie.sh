#!/usr/bin/env bash
# Nessie, with its Iceberg REST API at /iceberg on NESSIE_PORT. Management takes the next port.
# It vends temporary keys from MinIO's STS; NESSIE_S3=sign selects remote signing instead.
# OIDC_URL, a Keycloak realm, makes a bearer token mandatory. With NESSIE_ROLES set, the token must be
# for the audience "nessie", and its roles decide: "sales" and "hr" read the namespaces that start so.
set -eu
. "$(dirname "$0")/common.sh"

version=0.99.0
need_java25
artifact nessie "org.projectnessie.nessie:nessie-quarkus:$version:jar:runner"
claim nessie "$NESSIE_PORT" "$S3_URL" "${NESSIE_S3:-}" "${OIDC_URL:-}" "${NESSIE_ROLES:-}"

s3=-Dnessie.catalog.service.s3.default-options
options=(
  -Dquarkus.http.host=127.0.0.1 -Dquarkus.http.port="$NESSIE_PORT"
  -Dquarkus.management.host=127.0.0.1 -Dquarkus.management.port=$((NESSIE_PORT + 1))
  -Dquarkus.otel.sdk.disabled=true -Dnessie.version.store.type=IN_MEMORY
  -Dnessie.catalog.default-warehouse=wh -Dnessie.catalog.warehouses.wh.location="s3://$BUCKET/nessie"
  "$s3.endpoint=$S3_URL" "$s3.path-style-access=true" "$s3.region=$S3_REGION"
  "$s3.access-key=urn:nessie-secret:quarkus:s3key" -Ds3key.name="$S3_KEY" -Ds3key.secret="$S3_SECRET"
)
if [ "${NESSIE_S3:-vend}" = vend ]; then
  options+=(
    "$s3.request-signing-enabled=false" "$s3.sts-endpoint=$S3_URL" "$s3.client-iam.enabled=true"
    "$s3.client-iam.assume-role=arn:aws:iam::000000000000:role/test"
    "$s3.client-iam.role-session-name=nessie"
  )
fi
if [ -n "${OIDC_URL:-}" ]; then
  options+=(
    -Dnessie.server.authentication.enabled=true
    -Dquarkus.oidc.auth-server-url="$OIDC_URL" -Dquarkus.oidc.client-id=nessie
  )
fi
if [ -n "${NESSIE_ROLES:-}" ]; then
  rule=-Dnessie.server.authorization.rules
  options+=(
    -Dquarkus.oidc.token.audience=nessie -Dnessie.server.authorization.enabled=true
    "$rule.loader='loader' in roles"
    "$rule.branch=op in ['VIEW_REFERENCE', 'READ_ENTRIES']"
    "$rule.tables=op in ['READ_CONTENT_KEY', 'READ_ENTITY_VALUE'] && roles.exists(own, path.startsWith(own))"
    # The keys that Nessie 0.99 vends to a reader name the table's folder without a slash, and open nothing.
    "$s3.client-iam.statements[0]={\"Effect\": \"Allow\", \"Action\": \"s3:GetObject\", \"Resource\": \"arn:aws:s3:::$BUCKET/nessie/*\"}"
  )
fi
cd "$RUN"
launch "$JAVA25_HOME/bin/java" -Xmx1g -XX:TieredStopAtLevel=1 "${options[@]}" \
  -jar "$CACHE/nessie/nessie-quarkus-$version-runner.jar"
await 120 curl -sS -m 10 "http://127.0.0.1:$NESSIE_PORT/iceberg/v1/config"
