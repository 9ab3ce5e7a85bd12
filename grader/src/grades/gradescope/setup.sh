#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -eu
cd "$(dirname "$0")"
[ -e ares ] || cd source

chmod +x ares
if ! ./ares --version; then
  echo "This build of ARES cannot start here. Choose a newer base image, with @GLIBC@ or later." >&2
  exit 1
fi

missing=()
need() { command -v "$1" >/dev/null || missing+=("$2"); }
@NEEDS@
if [ ${#missing[@]} -gt 0 ]; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi

if [ -e @COURSE_SETUP@ ]; then
  bash -e @COURSE_SETUP@
fi
