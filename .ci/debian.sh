#!/bin/sh
# Tests ./quickstart learn, the Dockerfile and the dev container's commands in a new minimal Debian:
#   debian.sh SOURCE_FOLDER [check]
# With "check", ./quickstart check runs there too. It needs root, debootstrap and jq, and no Docker.
top_srcdir=$(cd "$1" && pwd) || exit 1
# shellcheck source=tests/support/checks.sh
. "$top_srcdir/tests/support/checks.sh"
# shellcheck source=.ci/minimal_debian.sh
. "$top_srcdir/.ci/minimal_debian.sh"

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

# Two lines are ignored: the Dockerfile installs g++ after the build, and never installs CUDA or MPI.
found_every_package() {
    grep '^  Tests  *Check$' "$scratch/built" &&
        ! grep -E 'not found: |On Debian and Ubuntu' "$scratch/built" | grep -Ev '^  (GPU|MPI) '
}

builds_a_program() {
    cp "$top_srcdir/examples/neuron.c" "$debian/tmp" &&
        inside "cc /tmp/neuron.c \$(pkg-config --cflags --libs stepgrad) -o neuron && ./neuron page.html"
}

# installed PACKAGE...   Prints those that are installed.
installed() {
    inside "dpkg-query -W -f '\${db:Status-Status} \${Package}\n' $*" 2>/dev/null | sed -n 's/^installed //p' | xargs
}

# student ARGUMENTS   Runs the program of ./quickstart learn in its workspace, and shows all output.
student() {
    inside "cd 'my course' && $clone/build/cli/stepgrad $1 2>&1; true"
}

solve() {
    student "learn solution $1 >\$(echo $1-*/exercise.c)" && student "learn check $1"
}

# In a terminal, Ctrl-C ends watch mode, and ./quickstart still says how to continue.
interrupt_watch_mode() {
    inside "mount -t devpts devpts /dev/pts &&
        { timeout 120 sh -c 'until grep -qs q.quit screen; do sleep 1; done'; printf '\\003'; } |
        timeout 150 script -qfc \"exec $clone/quickstart learn 'my course'\" screen"
}

devcontainer() {
    jq -er "$1" "$top_srcdir/.devcontainer/devcontainer.json"
}

# in_devcontainer COMMAND_LINE   With the folder and the variables that the dev container gives it.
# shellcheck disable=SC2016 # jq and the shell inside expand these
in_devcontainer() {
    variables=$(devcontainer '.containerEnv + .remoteEnv | to_entries[] | "export \(.key)=\(.value)"' |
        sed 's/${containerWorkspaceFolder}/$PWD/; s/${containerEnv:\([A-Z]*\)}/$\1/')
    inside "cd /workspaces/stepgrad && $variables && $1"
}

create_devcontainer() {
    devcontainer .image | grep ':bookworm$' && name=$(devcontainer .remoteUser) && user=root &&
        copy_source workspaces/stepgrad && inside "useradd -m $name && chown -R $name /workspaces" &&
        user=$name && in_devcontainer "$(devcontainer .onCreateCommand)"
}

check "debootstrap makes a minimal Debian" make_debian
[ "$failed" -eq 0 ] || { finish; exit; }
check "it has no compiler" inside '! command -v cc make'

# The Dockerfile builds in this folder too, so it is also a full build after a minimal one.
clone=/usr/src/stepgrad
copy_source $clone
check "./quickstart learn opens lesson 1" prints '^Lesson 1: ' inside "$clone/quickstart learn 'my course'"
check "it downloads less than 65 MB" grep -E '^Need to get ([1-5][0-9]|6[0-4])\.[0-9] MB' "$scratch/output"
check "it installs a compiler, and no more" [ "$(installed gcc make g++ autoconf pkgconf graphviz)" = 'gcc make' ]
built=$(stat -c %y "$debian$clone/build/cli/stepgrad")
next_day=$(tail -n 1 "$scratch/output")
check "it says how to continue" prints 'in /root/my course/01-slope/README.md' inside "cd / && $next_day"
check "also after Ctrl-C" prints "learn '/root/my course'" interrupt_watch_mode
check "and it builds only once" [ "$(stat -c %y "$debian$clone/build/cli/stepgrad")" = "$built" ]
check "it takes an instructor's lessons" inside \
    "$clone/quickstart learn other --lessons $clone/tests/data/lessons && test -f other/01-cube/exercise.c"
check "lesson 1 can be passed" prints '^✓' solve 01
check "with sanitizers" grep -r fsanitize=address "$debian/root/my course/.stepgrad"
check "the finale of unit 2 works" prints 'right: 100 of 100' solve 14
check "a page names Graphviz" prints 'table because Graphviz' student 'learn page 7 && cat 07-order/example.html'
check "unit 3 names its data" prints 'package dataset-fashion-mnist' solve 21
check "unit 4 names g++" prints 'g\+\+`' student 'learn check 22'
printf 'x,y\n1,2\n' >"$debian/root/a.csv"
check "train names the full build" prints 'run ./quickstart in' student 'train ../a.csv --target y -o model'
check "lesson 31 names the full build" prints "^  $clone/quickstart\$" student 'learn check 31'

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
check "the full build replaced the minimal one" prints 'Matrix products +OpenBLAS' inside 'stepgrad info'
user=root
check "the first workspace has its progress" prints 'done +01-slope' inside "cd 'my course' && stepgrad learn list"
check "and lesson 31 now builds" prints 'is not written yet' inside "cd 'my course' && ! stepgrad learn check 31"

check "the dev container's command works" prints '^Lesson 1: ' create_devcontainer
check "its program is on the PATH" prints '^/workspaces/stepgrad/' in_devcontainer 'command -v stepgrad'
check "its workspace is in the clone" prints '^0 of [0-9]+ done' in_devcontainer 'cd my-course && stepgrad learn list'

if [ "${2:-}" = check ]; then
    user=root && copy_source root/stepgrad
    check "./quickstart check passes" inside 'stepgrad/quickstart check'
fi
finish
