#!/bin/sh
# Times watch mode on every lesson, and prints the slowest lesson of each unit.
# `make bench` runs it in the build folder:  course.sh LESSONS_FOLDER
set -eu
lessons=$(cd "$1" && pwd)
export LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
stepgrad=$PWD/cli/stepgrad saves=$PWD/bench/saves

echo "Timing the lessons, with ${CC:-cc}"
for folder in "$lessons"/[0-9]*/; do
    name=$(basename "$folder")
    unit=$(sed -n 's/^unit: *\([0-9]*\).*/\1/p' "$folder/lesson.txt")
    "$stepgrad" learn init "$scratch/$name" >/dev/null
    times=$(cd "$scratch/$name/$name" && "$saves" "$stepgrad" "$folder"/exercise.c* "$folder"/solution.c*)
    echo "$unit $name $times" >>"$scratch/times"
done

awk '
    !($1 in warm) { units[++count] = $1 }
    $3 > cold[$1] { cold[$1] = $3; coldest[$1] = $2 }
    $4 > finale[$1] { finale[$1] = $4 }
    $5 > warm[$1] { warm[$1] = $5; warmest[$1] = $2 }
    END {
        printf "\n%-8s %-24s %-24s %s\n", "seconds", "after a save", "first check", "finale"
        for (i = 1; i <= count; i++) {
            u = units[i]
            printf "unit %-3s %.2f  %-18s %.2f  %-18s %.1f\n", u, warm[u], warmest[u], cold[u], coldest[u], finale[u]
        }
    }' "$scratch/times"
