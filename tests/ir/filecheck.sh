#!/usr/bin/env bash
# usage: filecheck.sh IGC_OPT FILECHECK FILE
set -euo pipefail
igc_opt=$1 filecheck=$2 file=$3
read -ra flags < <(sed -n 's/^; FLAGS: //p' "$file")
"$igc_opt" "${flags[@]}" -S "$file" 2>&1 | "$filecheck" "$file"
