#!/bin/sh
# Adds to .env a random value for each secret of docker-compose.yml that it lacks.
set -eu
umask 077
touch .env
chmod 600 .env
[ -z "$(tail -c 1 .env)" ] || echo >>.env
for name in GAZEWAY_API_KEY MEDIAMTX_SECRET POSTGRES_PASSWORD REDIS_PASSWORD S3_SECRET TURN_SECRET; do
  if ! grep -q "^$name=." .env; then
    value=$(od -An -N24 -tx1 /dev/urandom)
    echo "$name=$(echo "$value" | tr -d ' \n')" >>.env
  fi
done
echo "The secrets are in .env. GAZEWAY_API_KEY is the admin key."
