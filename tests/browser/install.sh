#!/bin/sh
# Make sure that the browser tests have a Chromium. They run faster with its headless shell beside it.
set -e
command -v "$POLYPSPOT_CHROMIUM" >/dev/null && exit 0
if [ "$(id -u)" = 0 ] && [ -e /etc/debian_version ] && ! grep -qi ubuntu /etc/os-release; then
    command -v chromium >/dev/null && command -v chromium-headless-shell >/dev/null && exit 0
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium chromium-headless-shell fonts-liberation >/dev/null
    exit 0
fi
for name in chromium chromium-browser google-chrome; do
    command -v "$name" >/dev/null && exit 0
done
.venv/bin/playwright install chromium
