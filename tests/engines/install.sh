#!/bin/sh
# Make sure that the tests have Firefox, WebKit, their drivers and a screen. For Debian, as root.
set -e
cd "$(dirname "$0")/../.."

# Neither browser has an H.264 decoder of its own. gstreamer1.0-libav is WebKit's, and brings Firefox's libavcodec.
if ! { command -v firefox-esr && command -v WebKitWebDriver && command -v Xvfb &&
    dpkg -s gstreamer1.0-libav; } >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        firefox-esr webkit2gtk-driver gstreamer1.0-libav xvfb fonts-liberation >/dev/null
fi

# Debian 12 has no geckodriver.
if ! command -v geckodriver >/dev/null && [ ! -x .venv/gecko/bin/geckodriver ]; then
    if ! command -v micromamba >/dev/null; then
        echo "Put geckodriver on the PATH, or micromamba to get it from conda-forge." >&2
        exit 1
    fi
    micromamba create --quiet --yes --prefix "$PWD/.venv/gecko" --override-channels -c conda-forge geckodriver
fi
