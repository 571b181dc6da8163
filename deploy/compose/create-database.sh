#!/bin/sh
# PostgreSQL's image runs this once, when its volume is empty.
set -eu
SERIN_OWNER_PASSWORD=$(cat "$SERIN_SECRETS/database-password")
export SERIN_OWNER_PASSWORD
psql --username postgres --no-psqlrc --file "$SERIN_ROLES_FILE"
