#!/bin/sh
# Make sure that the browser tests have a Chromium.
set -e
for name in "$POLYPSPOT_CHROMIUM" chromium chromium-browser google-chrome; do
    command -v "$name" >/dev/null && exit 0
done
if [ "$(id -u)" = 0 ] && [ -e /etc/debian_version ] && ! grep -qi ubuntu /etc/os-release; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium fonts-liberation >/dev/null
else
    .venv/bin/playwright install chromium
fi
