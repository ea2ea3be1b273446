#!/usr/bin/env bash
# Writes an archive whose bytes depend on nothing but its files.
#
# usage: pack.sh ARCHIVE [FILE PATH_IN_ARCHIVE]...
set -euo pipefail

archive=$1
shift
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

while (($# > 0)); do
  mkdir -p "$stage/igc/$(dirname "$2")"
  ln -s "$PWD/$1" "$stage/igc/$2"
  shift 2
done

tar --create --directory="$stage" --dereference --hard-dereference --sort=name \
  --mtime=2000-01-01Z --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX igc |
  gzip --fast --no-name >"$archive"
