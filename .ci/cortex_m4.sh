#!/bin/sh
# Exported code on a Cortex-M4:  cortex_m4.sh BUILD_FOLDER SOURCE_FOLDER
build=$1 root=$2
# shellcheck source=tests/support/checks.sh
. "$root/tests/support/checks.sh"

check "the example runs, and passes its self-test" prints 'self-test has passed' \
    timeout 120 "$root/examples/cortex_m4/run.sh" "$build" "$scratch"
cat "$scratch/output"
check "it removes half of the noise" grep -E 'noise: 0\.0(0|1[0-4])' "$scratch/output"
check "before fine-tuning its error is above 0.2" grep -E 'before fine-tuning: 0\.[2-9]' "$scratch/output"
check "afterwards its error is below 0.1" grep -E 'after fine-tuning: 0\.0' "$scratch/output"

# is_small NAME   Counts all its functions, and those of the C library that they call.
is_small() {
    roots=$(sed -n 's/^[a-z]* \('"$1"'_[a-z_]*\)(.*/-Wl,-u,\1/p' "$scratch/$1.h")
    # shellcheck disable=SC2086 # several flags
    arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -std=c99 -Os -Wall -Wextra -Wpedantic \
        -Werror --specs=picolibc.specs -nostartfiles -Wl,-e,"$1"_run $roots "$scratch/$1.c" -lm -o "$scratch/$1.elf" &&
        flash=$(arm-none-eabi-size "$scratch/$1.elf" | awk 'NR == 2 { print $1 + $2 }') &&
        code=$((flash - $(awk '/ROM_BYTES/ { print $3 }' "$scratch/$1.h"))) &&
        echo "$1 has $code bytes of code" >>"$scratch/sizes" && [ "$code" -lt 4000 ]
}

check "the tiny network is exported" sh -c "make -C '$build' bench/export && '$build/bench/export' '$scratch' tiny"
check "it has less than 4 KB of code" is_small tiny
check "also with its training step" is_small tiny_learning
cat "$scratch/sizes"
finish
