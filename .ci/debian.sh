#!/bin/sh
# Tests the package list of ./quickstart, and the Dockerfile, in a new minimal Debian:
#   debian.sh SOURCE_FOLDER [check]
# With "check", ./quickstart check runs there too. It needs root and debootstrap, and no Docker.
top_srcdir=$(cd "$1" && pwd) || exit 1
# shellcheck source=tests/support/checks.sh
. "$top_srcdir/tests/support/checks.sh"
debian=$scratch/debian user=root

# Runs a command in new mount and process namespaces, so that it leaves no mount or process behind.
isolated() {
    unshare --mount --pid --fork --kill-child "$@"
}

# inside COMMAND_LINE   Runs it in the new Debian, with an empty environment.
inside() {
    isolated --root="$debian" --mount-proc env -i PATH=/usr/local/bin:/usr/bin:/usr/sbin \
        runuser -u "$user" -- sh -c "cd && $1" </dev/null
}

# As in Docker's Debian image, dpkg is told not to wait for the disk.
make_debian() {
    grep -x 'FROM debian:12-slim' "$top_srcdir/Dockerfile" &&
        isolated debootstrap --variant=minbase bookworm "$debian" &&
        echo force-unsafe-io >"$debian/etc/dpkg/dpkg.cfg.d/unsafe-io"
}

# Copies the files that a clone would have, including changes that are not yet committed.
copy_source() {
    mkdir -p "$debian/$1" && (cd "$top_srcdir" && git ls-files -z --cached --others --exclude-standard |
        tar --null -T - -cf -) | tar -xf - -C "$debian/$1"
}

follow_dockerfile() {
    # shellcheck disable=SC2162 # a backslash continues the line, as it does for Docker
    while read instruction rest; do
        case $instruction in
        '' | '#'* | FROM) ;;
        COPY) copy_source "${rest#. }" ;;
        RUN) inside "$rest" ;;
        USER) user=$rest ;;
        WORKDIR) [ "$(inside pwd)" = "$rest" ] ;;
        *) echo "debian.sh does not know $instruction" && false ;;
        esac || return 1
    done <"$top_srcdir/Dockerfile"
}

# The GPU lines are ignored: the Dockerfile installs g++ after the build, and never installs CUDA.
found_every_package() {
    grep '^  Tests  *Check$' "$scratch/built" &&
        ! grep -E 'not found: |On Debian and Ubuntu' "$scratch/built" | grep -v '^  GPU '
}

builds_a_program() {
    cp "$top_srcdir/examples/neuron.c" "$debian/tmp" &&
        inside "cc /tmp/neuron.c \$(pkg-config --cflags --libs stepgrad) -o neuron && ./neuron page.html"
}

check "debootstrap makes a minimal Debian" make_debian
[ "$failed" -eq 0 ] || { finish; exit; }
check "it has no compiler" inside '! command -v cc make'
check "the Dockerfile's commands work" prints 'Fashion-MNIST, after 5 epochs: 8' follow_dockerfile
cp "$scratch/output" "$scratch/built"
check "./quickstart installed all that configure looks for" found_every_package
check "and Graphviz" prints 'Graph layout +Graphviz' inside 'stepgrad info'
check "the grader is not root" prints '^grader$' inside whoami
check "pkg-config finds the library" prints 'w.grad .* now -1.69207$' builds_a_program
inside 'stepgrad learn init work && cd work && stepgrad learn solution slope >01-slope/exercise.c' >/dev/null
check "a workspace is graded" prints '^work,1,0,' inside 'stepgrad grade work --only 1,2'
check "the lessons have sanitizers" inside 'cd work && stepgrad learn check slope && grep -r fsanitize=address .stepgrad'
check "a lesson in CUDA works" prints '^ok .*-reduce' inside 'stepgrad learn verify reduce'

if [ "${2:-}" = check ]; then
    user=root && copy_source root/stepgrad
    check "./quickstart check passes" inside 'stepgrad/quickstart check'
fi
finish
