#!/bin/sh
# Creates the role of each environment's config service, or sets its password.
set -eu
PGPASSWORD=$(cat "$SERIN_SECRETS/superuser-password")
export PGPASSWORD
psql --no-psqlrc --set ON_ERROR_STOP=1 --file "$SERIN_SECRETS/replica-roles.sql" "$SERIN_SERVER_URL"
