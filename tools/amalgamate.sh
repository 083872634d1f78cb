#!/bin/sh
# Writes the whole library as two files, DIR/stepgrad.c and DIR/stepgrad.h, and adds
# DIR/stepgrad.hpp for C++. See docs/two-files.md.
set -eu

if [ $# -ne 1 ] || [ -z "$1" ] || [ "${1#-}" != "$1" ]; then
    echo "usage: sh tools/amalgamate.sh DIR" >&2
    echo "Writes stepgrad.c, stepgrad.h and stepgrad.hpp into the folder DIR, and makes it if it is missing." >&2
    exit 2
fi

unset CDPATH
root=$(cd -P -- "$(dirname -- "$0")/.." && pwd)
mkdir -p "$1"
folder=$(cd -P "$1" && pwd)
if [ "$folder" = "$root/lib" ]; then
    echo "amalgamate.sh: this would replace the sources in lib/; choose another folder" >&2
    exit 2
fi

# Each file gets its real name only when all are complete.
partial=$folder/.stepgrad.$$
trap 'rm -f "$partial.c" "$partial.h" "$partial.hpp"' EXIT
trap 'exit 1' HUP INT TERM
cd "$root"
for ending in h hpp c; do
    LC_ALL=C awk -v output=$ending -f tools/amalgamate.awk >"$partial.$ending"
done
for ending in h hpp c; do
    mv "$partial.$ending" "$folder/stepgrad.$ending"
done
