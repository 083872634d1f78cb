#!/bin/sh
# stepgrad export, and the example for a microcontroller. The exported model must predict what
# stepgrad predict does.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"
warnings='-std=c99 -Wall -Wextra -Wpedantic -Werror'

runs_firmware() {
    # shellcheck disable=SC2086 # several flags
    examples/cortex_m4/train "$scratch/denoiser" &&
        $CC $warnings -I"$scratch" "$top_srcdir/examples/cortex_m4/firmware.c" "$scratch/denoiser.c" -lm \
            -o "$scratch/firmware" && "$scratch/firmware"
}
check "the firmware also runs on this machine, and learns" prints 'after fine-tuning: 0\.0[0-4]' runs_firmware

if [ "$(grep -c -e '^#define HAVE_JANSSON' -e '^#define HAVE_LIBCSV' config.h)" -ne 2 ]; then
    finish
    exit
fi

awk 'BEGIN {
    print "size,colour,day,kind,price"
    for (i = 0; i < 280; i++)
        printf "%s,%s,2020-%02d-%02d,%s,%s\n", 1000 + i * 37 % 101 / 8, i % 3 ? (i % 3 > 1 ? "red" : "green") : "blue",
            1 + i / 28, 1 + i % 28, i * 37 % 101 < 40 ? "small */" : "large", 5000.5 + i * 37 % 101 + i % 3 * 9
}' >"$scratch/table.csv"
printf 'size,colour,day\n1003.5,red,2020-03-04\n,blue,2020-07-30\n1011,purple,\n' >"$scratch/new.csv"

cat >"$scratch/main.c" <<'END'
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "out/net.h"

static double colour(const char *name)
{
    for (size_t i = 0; i < sizeof net_categories_1 / sizeof *net_categories_1; i++)
        if (strcmp(net_categories_1[i], name) == 0)
            return (double)i;
    return -1;
}

int main(void)
{
    static net_memory m;
    const double rows[][3] = {{1003.5, colour("red"), 18325}, {NAN, colour("blue"), 18473}, {1011, colour("purple"), NAN}};
    int wrong = net_self_test(&m) || strcmp(net_columns[2], "day") != 0;
    for (int i = 0; i < 3; i++) {
#ifdef kind
        int32_t best;
        float p[2];
        wrong |= net_run(&m, rows[i], &best, p);
        printf("%s,%.6f,%.6f\n", net_classes[best], p[0], p[1]);
#else
        double y;
        wrong |= net_run(&m, rows[i], &y);
        printf("%.6f\n", y);
#endif
    }
    return wrong;
}
END

# agrees TARGET IGNORED
agrees() {
    # shellcheck disable=SC2086
    cli/stepgrad train "$scratch/table.csv" --target "$1" --ignore "$2" --epochs 5 -o "$scratch/model" &&
        cli/stepgrad export "$scratch/model" -o "$scratch/out/net" | grep 'bytes of RAM' &&
        $CC $warnings -D"$1" "$scratch/main.c" "$scratch/out/net.c" -lm -o "$scratch/main" &&
        "$scratch/main" >"$scratch/exported" &&
        cli/stepgrad predict "$scratch/model" "$scratch/new.csv" | sed 1d | paste -d , - "$scratch/exported" | awk -F , '
            { print; n = NF / 2; limit = n == 1 ? 1e-4 : 2e-6 }
            { for (i = 1; i <= n; i++) bad += $i ~ /[0-9]/ ? ($i - $(i + n)) ^ 2 > limit ^ 2 : $i != $(i + n) }
            END { exit bad || NR != 3 }'
}

check "a classifier agrees with predict" agrees kind price
check "so does a regression" agrees price kind
check "the header describes the columns" grep -F 'input_0[2]  day: days since 1970-01-01' "$scratch/out/net.h"
check "-o is required" fails_with 'DIR/NAME' cli/stepgrad export "$scratch/model"
check "the name must be one of C" fails_with 'my-net.*C names' cli/stepgrad export "$scratch/model" -o "$scratch/my-net"
check "a table is not a model" fails_with 'table.csv' cli/stepgrad export "$scratch/table.csv" -o "$scratch/net"
finish
