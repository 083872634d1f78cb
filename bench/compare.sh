#!/bin/sh
# Times stepgrad, the baseline (a minimal tape) and PyTorch in turn, and prints the best time of each.
# `make bench` runs it in the build folder:  compare.sh SOURCE_FOLDER PEERS_FOLDER
set -eu
source=$1 peers=$2 turns=${TURNS:-5} data=$1/tests/data
export LC_ALL=C OMP_NUM_THREADS=1
times=$(mktemp) busy_loops=
# shellcheck disable=SC2086 # each process id is a separate word
trap 'rm -f "$times"; [ -z "$busy_loops" ] || kill $busy_loops' EXIT
trap 'exit 1' INT TERM

has_baseline=false has_pytorch=false
if [ -f "$peers/tape_yardstick.c" ]; then
    $CC -O2 "$peers/tape_yardstick.c" -o bench/yardstick
    has_baseline=true
else
    echo "Skipping the baseline: $peers has no tape_yardstick.c. Give its folder with PEERS=DIR."
fi
if [ ! -f "$peers/torch_peer.py" ]; then
    echo "Skipping PyTorch: $peers has no torch_peer.py. Give its folder with PEERS=DIR."
elif version=$("$PYTHON" -c 'import numpy, torch; print(torch.__version__)' 2>/dev/null); then
    echo "Comparing with PyTorch $version."
    "$PYTHON" "$source/bench/same_losses.py" "$peers" bench/losses tiny mlp cnn gpt
    has_pytorch=true
else
    echo "Skipping PyTorch: $PYTHON cannot import torch and numpy. Choose another Python with PYTHON=PATH."
fi

# Every line of $times is "NAME MICROSECONDS". If any program fails, the script stops.

# time_stepgrad THREADS SUFFIX WORKLOAD...
time_stepgrad() {
    threads=$1 suffix=$2
    shift 2
    output=$(OMP_NUM_THREADS=$threads bench/steps "$data" "$@")
    echo "$output" | sed "s/ /$suffix /" >>"$times"
}

# time_pytorch THREADS NETWORK...
time_pytorch() {
    $has_pytorch || return 0
    threads=$1
    shift
    output=$(OMP_NUM_THREADS=$threads "$PYTHON" "$peers/torch_peer.py" time --threads "$threads" "$@")
    echo "$output" | awk -v threads="$threads" '{ print "pytorch-" $1 "-" threads, $3 }' >>"$times"
}

time_baseline() {
    $has_baseline || return 0
    output=$(bench/yardstick "$data")
    echo "$output" | awk -v expected="$(tail -n 1 "$data/moons_loss.csv" | cut -d, -f2)" '
        ($2 - expected) ^ 2 > 1e-18 { print "The final loss of the baseline is wrong." >"/dev/stderr"; exit 1 }
        { print "baseline", $NF }' >>"$times"
}

# Other processes keep all cores but one busy, so the second thread must share a core.
time_with_busy_cores() {
    for _ in $(seq 2 "$(getconf _NPROCESSORS_ONLN)"); do
        while :; do :; done &
        busy_loops="$busy_loops $!"
    done
    time_stepgrad 1 -busy-1 tiny mlp cnn gpt
    time_stepgrad 2 -busy-2 tiny mlp cnn gpt
    # shellcheck disable=SC2086
    [ -z "$busy_loops" ] || kill $busy_loops
    busy_loops=
}

for turn in $(seq "$turns"); do
    echo "Turn $turn of $turns"
    time_stepgrad 1 "" moons-ops moons-dot moons-replay
    time_baseline
    bench/products >>"$times"
    for count in 1 2; do
        time_stepgrad $count -$count mlp cnn gpt tiny
        time_pytorch $count cnn gpt mlp tiny
    done
    time_with_busy_cores
done

awk '
    function row(label, name, peer, inverse, unit) {
        if (peer in best)
            printf "%-18s %10.1f %10.1f   %.2f %s\n", label, best[name], best[peer],
                inverse ? best[peer] / best[name] : best[name] / best[peer], unit
        else
            printf "%-18s %10.1f %10s\n", label, best[name], "-"
    }
    !($1 in best) || $2 < best[$1] { best[$1] = $2 + 0 }
    END {
        split("moons-ops moons-dot moons-replay", moons)
        split("tiny mlp cnn gpt", nets)
        printf "\n%-18s %10s %10s\n", "us per step", "stepgrad", "other"
        for (i = 1; i in moons; i++)
            row(moons[i], moons[i], "baseline", 0, "times as long as the baseline")
        row("mlp, 1 thread", "mlp-1", "products", 0, "times as long as its five matrix products in BLAS")
        for (threads = 1; threads <= 2; threads++)
            for (i = 1; i in nets; i++)
                row(nets[i] (threads == 1 ? ", 1 thread" : ", 2 threads"), nets[i] "-" threads,
                    "pytorch-" nets[i] "-" threads, 1, "times as fast as PyTorch")
        printf "\n%-18s %10s %10s\n", "2 threads / 1", "free cores", "busy cores"
        for (i = 1; i in nets; i++)
            printf "%-18s %10.2f %10.2f\n", nets[i], best[nets[i] "-2"] / best[nets[i] "-1"],
                best[nets[i] "-busy-2"] / best[nets[i] "-busy-1"]
    }' "$times"
