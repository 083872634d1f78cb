#!/bin/sh
# Times stepgrad, the baseline (a minimal tape), PyTorch and JAX in turn, and prints the best time of each.
# `make bench` runs it in the build folder:  compare.sh SOURCE_FOLDER
set -eu
source=$1 turns=${TURNS:-5} data=$1/tests/data
export LC_ALL=C OMP_NUM_THREADS=1
times=$(mktemp) busy_loops=
# shellcheck disable=SC2086 # each process id is a separate word
trap 'rm -f "$times"; [ -z "$busy_loops" ] || kill $busy_loops' EXIT
trap 'exit 1' INT TERM

$CC -O2 "$source/bench/tape_yardstick.c" -o bench/yardstick
has_pytorch=false has_jax=false
if version=$("$PYTHON" -c 'import jax, optax; print(jax.__version__)' 2>/dev/null); then
    echo "Comparing with JAX $version."
    has_jax=true
else
    echo "Skipping JAX: $PYTHON cannot import jax and optax."
fi
if version=$("$PYTHON" -c 'import numpy, torch; print(torch.__version__)' 2>/dev/null); then
    echo "Comparing with PyTorch $version."
    "$PYTHON" "$source/bench/same_losses.py" bench/losses tiny mlp cnn gpt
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
    output=$(OMP_NUM_THREADS=$threads "$PYTHON" "$source/bench/torch_peer.py" --threads "$threads" "$@")
    echo "$output" | awk -v threads="$threads" '{ print "pytorch-" $1 "-" threads, $3 }' >>"$times"
}

# time_jax THREADS NETWORK...   JAX uses as many threads as it has cores.
time_jax() {
    $has_jax || return 0
    threads=$1
    shift
    output=$(taskset -c "0-$((threads - 1))" "$PYTHON" "$source/bench/jax_peer.py" "$@")
    echo "$output" | awk -v threads="$threads" '{ print "jax-" $1 "-" threads, $3 }' >>"$times"
}

time_baseline() {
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
    bench/vectorize "$data" >>"$times"
    for kind in values float32; do
        examples/microgpt/microgpt $kind "$data" 2>>"$times" >/dev/null
    done
    bench/products >>"$times"
    for count in 1 2; do
        time_stepgrad $count -$count mlp cnn gpt tiny
        time_pytorch $count cnn gpt mlp tiny
        time_jax $count cnn gpt mlp tiny
    done
    time_with_busy_cores
done

awk '
    function row(label, name, peer, inverse, unit) {
        if (peer in best)
            printf "%-22s %10.1f %10.1f   %.2f %s\n", label, best[name], best[peer],
                inverse ? best[peer] / best[name] : best[name] / best[peer], unit
        else
            printf "%-22s %10.1f %10s\n", label, best[name], "-"
    }
    !($1 in best) || $2 < best[$1] { best[$1] = $2 + 0 }
    END {
        split("moons-ops moons-dot moons-replay moons-ops-replayed moons-ops-vectorized moons-ops-vectorizing " \
            "microgpt-values microgpt-float32", moons)
        split("tiny mlp cnn gpt", nets)
        printf "\n%-22s %10s %10s\n", "us per step", "stepgrad", "other"
        for (i = 1; i in moons; i++)
            row(moons[i], moons[i], "baseline", 0, "times as long as the baseline")
        row("ode-vectorized", "ode-vectorized", "ode-replayed", 1, "times as fast as its replay")
        row("mixture-vectorized", "mixture-vectorized", "mixture-replayed", 1, "times as fast as its replay")
        row("mlp, 1 thread", "mlp-1", "products", 0, "times as long as its five matrix products in BLAS")
        for (threads = 1; threads <= 2; threads++)
            for (i = 1; i in nets; i++) {
                name = nets[i] "-" threads
                row(nets[i] (threads == 1 ? ", 1 thread" : ", 2 threads"), name, "pytorch-" name, 1, "times as fast as PyTorch")
                row("", name, "jax-" name, 1, "times as fast as JAX")
            }
        printf "\n%-22s %10s %10s\n", "2 threads / 1", "free cores", "busy cores"
        for (i = 1; i in nets; i++)
            printf "%-22s %10.2f %10.2f\n", nets[i], best[nets[i] "-2"] / best[nets[i] "-1"],
                best[nets[i] "-busy-2"] / best[nets[i] "-busy-1"]
    }' "$times"
