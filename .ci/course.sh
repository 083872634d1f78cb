#!/bin/sh
# Works through the whole course with an installed stepgrad:  course.sh PREFIX SOURCE_FOLDER
# SOURCE_FOLDER is only for comparison. The installed copy was built from another folder.
prefix=$1 top_srcdir=$2
# shellcheck source=tests/support/checks.sh
. "$top_srcdir/tests/support/checks.sh"
# shellcheck source=tests/support/learn.sh
. "$top_srcdir/tests/support/learn.sh"

# In a new workspace, each starter fails, and then its solution passes.
take_course() {
    export CC="$1" CXX="$2"
    workspace="$scratch/my work with $CC" count=0
    check "$CC: start opens lesson 1" fails '^Lesson 1: ' learn start "$workspace"
    cd "$workspace" || exit 1
    for folder in "$source"/tutorials/[0-9]*/; do
        name=$(basename "$folder") count=$((count + 1))
        check "$CC: $name comes next, and is not written" fails "is not written yet \\($name/" learn check
        learn solution "$name" >"$name/$(basename "$folder"/exercise.c*)"
        check "$CC: $name passes" prints '^✓ passed all' learn check "$name"
        check "$CC: $name needs nothing filled in" not said '^Filled in'
    done
    check "$CC: all is done" prints "^$count of $count done" learn list
}

check "every file of the lessons is installed" \
    diff -r -x '.*' -x '*~' -x local.mk "$source/tutorials" "$prefix/share/stepgrad/tutorials"
check "every file of the CUDA emulator is installed" \
    diff -r -x '.*' -x '*~' "$source/tools/cuda-emulator" "$prefix/share/stepgrad/tools/cuda-emulator"
stepgrad=$prefix/bin/stepgrad
take_course gcc g++

# The program finds the lessons beside itself, so their path has spaces too.
cp -R "$prefix" "$scratch/a moved copy"
stepgrad="$scratch/a moved copy/bin/stepgrad" CC=clang CXX=clang++
check "with clang too, the workspace passes every lesson" prints "^my work with gcc(,1){$count}," "$stepgrad" grade .
check "a moved copy uses its own lessons" fails 'a moved copy/share/stepgrad/tutorials has no lesson' \
    learn verify nothing
finish
