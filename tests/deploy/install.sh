#!/bin/sh
# Fetch the programs that the deployment tests run. tests/deploy/programs.py looks in the same folder.
set -eu
tools="${XDG_CACHE_HOME:-$HOME/.cache}/polypspot/deploy-tools"

missing=
command -v redis-server >/dev/null || missing="$missing redis-server"
command -v initdb >/dev/null || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || missing="$missing postgresql"
command -v wget >/dev/null || missing="$missing wget"
if [ -n "$missing" ]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >/dev/null
fi

# Debian's builds of these are too old. Caddy's version follows deploy/Dockerfile.proxy.
if ! [ -x "$tools/bin/caddy" ] || ! [ -x "$tools/bin/docker-compose" ] || ! [ -x "$tools/bin/rclone" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba, or put caddy, docker-compose and rclone in $tools/bin." >&2
        exit 1
    fi
    micromamba create --quiet --yes --prefix "$tools" --channel conda-forge caddy=2.11 docker-compose rclone
fi
