#!/bin/sh
# Measures exported code. `make bench-export` runs it in the build folder:  export.sh SOURCE_FOLDER
# EXPORT_FLAGS are the flags for compiling that code.
set -eu
source=$1 flags=${EXPORT_FLAGS:--O2} out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
export LC_ALL=C OMP_NUM_THREADS=1

cat >"$out/main.c" <<'END'
#include <stdio.h>
#include "clock.h"
static NAME_memory memory;
static double time_samples(void *unused, int count)
{
    double start = now();
    for (int i = 0; i < 100 * count; i++) {
        float x = (float)(i % 64) / 32 - 1, y;
        NAME_run(&memory, &x, &y);
    }
    return (now() - start) / count;
}
int main(void)
{
    return NAME_self_test(&memory) || printf("%.0f", 1e7 * best_time(time_samples, NULL)) < 0;
}
END
printf '%-8s %12s %12s   with %s\n' 'ns' exported replay "$CC $flags"
bench/export "$out" >"$out/replays"
while read -r name replay; do
    sed "s/NAME/$name/g" "$out/main.c" >"$out/timer.c"
    # shellcheck disable=SC2086 # several flags
    $CC $flags -I"$source/bench" -include "$out/$name.h" "$out/timer.c" "$out/$name.c" -lm -o "$out/timer"
    exported=$("$out/timer")
    printf '%-8s %12s %12s\n' "$name" "$exported" "$replay"
done <"$out/replays"

bench/export "$out" tiny cnn gpt
printf '\n%-14s %10s %10s %14s\n' bytes RAM ROM 'to compile, s'
for name in tiny tiny_learning cnn cnn_learning gpt gpt_learning; do
    # shellcheck disable=SC2086
    seconds=$({ command time -p $CC -O2 -c "$out/$name.c" -o "$out/object.o"; } 2>&1 | sed -n 's/^real *//p')
    # shellcheck disable=SC2046 # two numbers
    printf '%-14s %10s %10s %14s\n' $name $(awk '/_BYTES/ { print $3 }' "$out/$name.h") "$seconds"
done
