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

# The least version of each program that the starters need.
# shellcheck disable=SC2190 # ARES fills in more entries of the form [program]=version.
declare -A least=(@LEAST@ [c++]=0 [make]=0)

version_of() {
  local flag=--version said
  [[ $1 != java* ]] || flag=-version
  said=$(JAVA_TOOL_OPTIONS='' "$1" "$flag" 2>&1) || return 1
  grep -v '^Picked up' <<<"$said" | grep -oE '[ "v][0-9]+(\.[0-9]+)*' | head -n 1 | cut -c 2-
}

has() {
  local program found
  hash -r
  for program; do
    found=$(version_of "$program") || return 1
    printf '%s\n' "${least[$program]}" "${found:-0}" | sort -C -V || return 1
  done
}

updated=
install() {
  [ -n "$updated" ] || apt-get update
  updated=yes
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

has python3 || install python3
has cc c++ make || install build-essential
has rustc cargo || install rustc cargo
# On Ubuntu 22.04, default-jdk is Java 11 and nodejs is Node 12.
has java javac || install openjdk-17-jdk-headless || install default-jdk-headless
if ! has node; then
  command -v curl >/dev/null || install curl ca-certificates
  curl --fail --silent --show-error --location --retry 3 \
    https://nodejs.org/dist/v22.11.0/node-v22.11.0-linux-x64.tar.gz |
    tar -xz --no-same-owner --strip-components 1 -C /usr/local || true
fi

if [ -e @COURSE_SETUP@ ]; then
  bash -e @COURSE_SETUP@
fi

# After the course's script, which may install a language in its own way.
for program in "${!least[@]}"; do
  if ! has "$program"; then
    echo "The starters need $program, version ${least[$program]} or later, and this image has" \
      "$(version_of "$program" || echo none). Install it with --setup, or choose a newer base image." >&2
    exit 1
  fi
done
