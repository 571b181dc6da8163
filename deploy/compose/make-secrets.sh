#!/bin/sh
# Makes the secrets that are missing, and gives each service's folder under $1 those that it needs.
# A folder config-NAME is for the config service of the environment NAME.
set -eu
cd "$1"
umask 077

# secret NAME PREFIX FOLDER... The first copy that exists is the original.
secret() {
  name=$1 prefix=$2 original=
  shift 2
  for folder; do
    if [ -z "$original" ] && [ -s "$folder/$name" ]; then original=$folder/$name; fi
  done
  if [ -z "$original" ]; then
    original=$1/$name random=$(openssl rand -hex 32)
    echo "$prefix$random" >"$original.new"
    sync "$original.new"
    mv "$original.new" "$original"
  fi
  for folder; do cmp -s "$original" "$folder/$name" || cp "$original" "$folder/$name"; done
}

secret superuser-password "" postgres
secret database-password "" postgres admin
secret admin-token serin_ admin
secret admin-password "" admin
secret portal-credential "" admin portal
secret config-credential "" admin
secret secret-keys "" admin
for folder in config-*; do
  serin replica-secrets "${folder#config-}" "$folder" --from admin
done
cat config-*/role.sql >postgres/replica-roles.sql
# PostgreSQL runs as another user, and its volume is mounted nowhere else.
chmod 644 postgres/*
