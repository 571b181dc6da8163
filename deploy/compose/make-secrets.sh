#!/bin/sh
# Makes the secrets that are missing, and gives each service's folder under $1 those that it needs.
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
secret database-reader-password "" postgres config
secret admin-token serin_ admin
secret admin-password "" admin
secret portal-credential "" admin portal
secret config-credential "" admin config
secret secret-keys "" admin config
# PostgreSQL runs as another user, and its volume is mounted nowhere else.
chmod 644 postgres/*
