#!/bin/sh
# Builds the tarball in place, in a folder with a space, and installs it under each prefix in turn.
# The unpacked source is removed at the end:  tarball.sh TARBALL SOURCE_FOLDER PREFIX...
tarball=$1 root=$2
shift 2
# shellcheck source=tests/support/checks.sh
. "$root/tests/support/checks.sh"

# Files that only the git repository needs are not in the tarball.
is_complete() {
    git -C "$root" ls-files ':!.ci' ':!.github' ':!.gitignore' ':!.gitattributes' ':!.clang-*' | while read -r file; do
        [ -e "$file" ] || echo "$file is missing"
    done | not grep .
}

not() {
    ! "$@"
}

build() {
    ./configure --prefix="$1" --enable-werror --with-blas --with-openmp --with-zlib --with-libzip \
        --with-jansson --with-libcsv --with-libpng --with-cuda --with-cuda-arch=90 --without-emulation CFLAGS=-O2 &&
        make all bench/steps bench/saves bench/streams
}

# Folders such as bin/ may stay, since other packages share them.
uninstalls_cleanly() {
    make install && [ -x "$1/bin/stepgrad" ] && make uninstall &&
        (cd "$1" && find . ! -type d -o -name '*stepgrad*') | not grep .
}

mkdir "$scratch/my source" && cd "$scratch/my source" && tar -xf "$tarball" --strip-components=1 || exit 1
check "the tarball has every file" is_complete
for prefix; do
    check "it builds for $prefix" build "$prefix"
    check "make uninstall leaves nothing in $prefix" uninstalls_cleanly "$prefix"
    check "it installs in $prefix" make install
    check "the program looks there for the library" prints "\\[$prefix/lib\\]" readelf -d "$prefix/bin/stepgrad"
done
finish
