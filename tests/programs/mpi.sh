#!/bin/sh
# Several MPI ranks give the losses of one process that has the whole batch.
# shellcheck source=tests/support/checks.sh
. "${top_srcdir:?}/tests/support/checks.sh"

if [ ! -x examples/fashion_mpi ] || ! command -v mpiexec >/dev/null; then
    echo "This test needs MPI: on Debian, libopenmpi-dev."
    exit 77
fi

# Open MPI may run as root, and with more ranks than free cores. It uses only shared memory and the
# loopback interface, and needs no ssh.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_oob_tcp_if_include=127.0.0.1/8 OMPI_MCA_plm=isolated

# MPI does not free all of its memory. With no data files, the example generates its images.
export ASAN_OPTIONS=detect_leaks=0 OMP_NUM_THREADS=1 STEPGRAD_DATA="$scratch"

# train RANKS   Keeps the output in $scratch/RANKS.
train() {
    mpiexec -host "localhost:$1" -n "$1" examples/fashion_mpi --epochs 3 --plot "$scratch/loss.svg" \
        </dev/null >"$scratch/$1" && cat "$scratch/$1"
}

# same_losses RANKS   The ranks add float32 numbers in another order, so the last digits may differ.
same_losses() {
    train "$1" && awk '
        $1 != "step" { next }
        FILENAME == ARGV[1] { alone[$2] = $4; next }
        { print $2, alone[$2], $4; near += $4 ~ /^[0-9]/ && ($4 - alone[$2]) ^ 2 < 1e-4 ^ 2 }
        END { exit near != 5 }' "$scratch/1" "$scratch/$1"
}

check "one process learns, with batches of 128" prints 'generated images: (9[0-9]|100)\.' train 1
check "two ranks with 64 rows each give its losses" same_losses 2
check "so do three ranks, whose parts differ in size" same_losses 3
check "the loss is plotted" grep -q '<svg' "$scratch/loss.svg"
finish
