#!/bin/sh
# The programs of release 35443ed still build, unchanged, against an installed stepgrad, and print
# the same numbers:  released.sh PREFIX SOURCE_FOLDER
#
# A shallow clone has no history, so tests/data/released-35443ed holds copies:
#   docs/PAGE-N.c   the N-th program of a page of the manual, or of the README
#   examples/       the examples
#   my-lessons/     the lesson in docs/lessons.md
#   expected/       what each run printed with the release's own library
# The third program of adding-an-op.md is missing. It needs a library that has been patched first.
[ $# -eq 2 ] || { echo "usage: $0 PREFIX SOURCE_FOLDER" >&2 && exit 2; }
prefix=$(cd "$1" && pwd) && root=$(cd "$2" && pwd) || exit 1
# shellcheck source=tests/support/checks.sh
. "$root/tests/support/checks.sh"
released=$root/tests/data/released-35443ed
unset STEPGRAD_DEVICE STEPGRAD_CHECK STEPGRAD_STEP
flags=$(PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --cflags --libs stepgrad) || exit 1
cd "$scratch" || exit 1

# build FILE...   Makes ./example, with the warnings that the release's manual was checked with.
build() {
    case $1 in
    *.cpp) set -- g++ -std=c++11 "$@" ;;
    *) set -- gcc -std=c11 "$@" ;;
    esac
    rm -f example && eval "\"\$@\" -Wall -Wextra -Wpedantic -Wshadow -Werror -o example $flags"
}

# The words of a message may change, so only the numbers count. The 32 of "float32" is not one.
numbers_in() {
    grep -oE -e '-?[0-9]+(\.[0-9]*)?(e[-+]?[0-9]+)?|-?inf\b|[A-Za-z_][A-Za-z_0-9]*' "$1" |
        grep -E '^(-?[0-9]|-?inf$|nan$)'
}

# same_numbers UNITS EXPECTED_FILE FILE
# A number with decimals may be wrong by so many units in its last place. All others must be equal.
same_numbers() {
    numbers_in "$2" >expected.numbers
    numbers_in "$3" | paste expected.numbers - | awk -F '\t' -v units="$1" '
        $1 "" == $2 "" { next }
        $1 ~ /\.[0-9]+$/ && $2 ~ /\.[0-9]+$/ &&
            ($1 - $2) ^ 2 < ((units + 0.5) / 10 ^ (length($1) - index($1, "."))) ^ 2 && units { next }
        { print "number " NR ": the release printed \"" $1 "\", and this prints \"" $2 "\""; bad = 1 }
        END { exit bad }'
}

# prints_as_released NAME UNITS COMMAND...
prints_as_released() {
    expected=$released/expected/$1.txt units=$2
    shift 2
    [ -s "$expected" ] || { echo "there is no $expected" && return 1; }
    "$@" >printed 2>&1 </dev/null
    echo "exit status $?" >>printed
    same_numbers "$units" "$expected" printed || { diff "$expected" printed; return 1; }
}

# Messages name the file, so it gets the name that it has in the manual.
manual_program() {
    cp "$1" "example.${1##*.}" && build "example.${1##*.}" && prints_as_released "$name" 0 ./example
}

for file in "$released"/docs/*; do
    name=${file##*/} name=${name%.*}
    check "$name prints the same numbers" manual_program "$file"
    case $name in
    checking-[12]) variable=STEPGRAD_CHECK ;;
    inspect-2) variable=STEPGRAD_STEP ;;
    *) continue ;;
    esac
    check "so it does with $variable=1" prints_as_released "$name-$variable" 0 env "$variable=1" ./example
done

# example NAME UNITS ARGUMENT...
example() {
    name=$1 units=$2
    shift 2
    build "$released/examples/$name.c" common.o fashion_data.o words.o &&
        prints_as_released "$name" "$units" ./example "$@"
}

shared_files_compile() {
    for name in common fashion_data words; do
        build "$released/examples/$name.c" -c && mv example $name.o || return 1
    done
}

# images NAME COUNT COUNT_AS_TWO_BYTES   Writes two IDX files. Each class has stripes of its own width.
images() {
    { printf '\0\0\10\3\0\0%b\0\0\0\34\0\0\0\34' "$3" && awk -v n="$2" 'BEGIN {
        for (i = 0; i < n; i++)
            for (p = 0; p < 784; p++)
                printf "%c", 1 + 90 * (int(p / (2 + i % 10)) % 2) + (i * 131 + p * p) % 37 }'
    } >"$1-images-idx3-ubyte"
    { printf '\0\0\10\1\0\0%b' "$3" &&
        awk -v n="$2" 'BEGIN { for (i = 0; i < n; i++) printf "%d", i % 10 }' | tr 0-9 '\000-\011'
    } >"$1-labels-idx1-ubyte"
}

# Training in float32 rounds differently with another CPU, BLAS or number of threads, and the
# difference grows with each step. So the data sets are small, and only the last digit may change.
images train 640 '\02\0200'
images t10k 100 '\0\0144'
export STEPGRAD_DATA=.
awk 'BEGIN { n = split("ba de ki lo mu na re si to vu", s)
             for (i = 0; i < 640; i++) print s[i % n + 1] s[int(i / n) % n + 1] s[i * i % 7 + 1] }' >words
check "the files that the examples share compile" shared_files_compile
check "neuron prints the same numbers" example neuron 0
check "moons prints the same numbers" example moons 0
check "xor prints the same numbers" example xor 1
check "fashion prints the same numbers" example fashion 1 --epochs 1
check "cnn prints the same numbers" example cnn 1 --epochs 1
check "rnn prints the same numbers" example rnn 1 --epochs 1 words
check "gpt prints the same numbers" example gpt 1 --epochs 1 words

# This compiles each C file of the lesson, and compares the demo's output with the lesson's text.
check "the lesson still works" prints '^ok +01-cube' \
    "$prefix/bin/stepgrad" learn verify --lessons "$released/my-lessons"

# notices UNITS EXPECTED PRINTED
notices() {
    echo "$2" >one && echo "$3" >other && ! same_numbers "$1" one other
}

check "the comparison notices another last digit" notices 0 'loss 0.125' 'loss 0.126'
check "or two units, where one is allowed" notices 1 'loss 0.125' 'loss 0.127'
check "or another count" notices 1 '100 of 100' '99 of 100'
check "or another sign" notices 1 'grad -2.5' 'grad 2.5'
check "or a NaN" notices 1 'loss 0.000' 'loss nan'
check "or a missing number" notices 1 '[1. 2.]' '[1.]'
check "or an extra one" notices 1 '[1.]' '[1. 2.]'
finish
