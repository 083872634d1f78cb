#!/bin/sh
# Fuzzes each reader, under AddressSanitizer and UBSan:  run.sh BUILD_FOLDER SECONDS [TARGET...]
# It needs clang, and a folder in which stepgrad has been built. A finding is left in
# BUILD_FOLDER/fuzz. Once it is mended, keep it as a test in tests/io.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd) build=$(cd "$1" && pwd) seconds=$2
shift 2
[ $# -gt 0 ] || set -- idx npy npz safetensors csv checkpoint
files=$root/tests/data/files
mkdir -p "$build/fuzz" && cd "$build/fuzz"

# Only the readers are compiled anew. The rest of the library is the folder's own.
# shellcheck disable=SC2046 # a list of flags
clang -std=c11 -g -O1 -Wno-pass-failed -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -I"$build" -I"$root/lib" $(sed -n 's/^FORMAT_CFLAGS =//p' "$build/Makefile") \
    "$root"/tests/fuzz/fuzzer.c "$root"/tests/fuzz/targets.c "$root"/lib/io/*.c "$root"/lib/io/csv/*.c \
    "$root"/lib/nn/*.c "$build/lib/.libs/libparts.a" -o fuzzer \
    $(sed -n "s/^dependency_libs='\(.*\)'/\1/p" "$build/lib/libparts.la") \
    $(nm "$build/lib/.libs/libparts.a" 2>/dev/null | grep -q GOMP_ && echo -l:libgomp.so.1 || echo -fopenmp)

seed() {
    case $1 in
    idx)
        printf '\0\0\13\2\0\0\0\2\0\0\0\1\1\2\3\4' >idx/plain
        gzip <idx/plain >idx/gzipped
        ;;
    npy) cp "$files"/*.npy npy ;;
    npz) cp "$files"/stored.npz "$files"/types.npz npz ;;
    safetensors) cp "$files"/*.safetensors safetensors ;;
    checkpoint) cp "$files"/checkpoint-format-*.safetensors checkpoint ;;
    csv)
        cp "$files"/shop.csv csv
        printf 'Title\r\n\r\n;é;"b\n""c"\r\n0;1.234,5;NA\r\n1;-2e-300;inf\r\n' >csv/european
        iconv -f UTF-8 -t UTF-16 <csv/european >csv/utf16
        ;;
    esac
}

for target; do
    mkdir -p "$target" && seed "$target"
    FUZZ_TARGET=$target FUZZ_FILE=$target.input STEPGRAD_UNPACK_MIB=1 OPENBLAS_NUM_THREADS=1 \
        ./fuzzer "$target" -max_total_time="$seconds" -max_len=8192 -timeout=20 \
        -malloc_limit_mb=256 -artifact_prefix="$target-" 2>"$target.log" ||
        { tail -n 60 "$target.log" && exit 1; }
    echo "$target: $(tail -n 1 "$target.log")"
done
