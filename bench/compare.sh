#!/bin/sh
# Times stepgrad and its peers in turns, on one thread, and prints the best of each side by side.
# `make bench` runs it in the build folder:  compare.sh DATA_FOLDER PEERS_FOLDER
set -eu
data=$1 peers=$2 turns=5
export LC_ALL=C OMP_NUM_THREADS=1
times=$(mktemp)
trap 'rm -f "$times"' EXIT

yardstick=false pytorch=false
if [ -f "$peers/tape_yardstick.c" ]; then
    $CC -O2 "$peers/tape_yardstick.c" -o bench/yardstick
    yardstick=true
else
    echo "No yardstick: $peers has no tape_yardstick.c. Name its folder with PEERS=DIR."
fi
if [ ! -f "$peers/torch_peer.py" ]; then
    echo "No PyTorch: $peers has no torch_peer.py. Name its folder with PEERS=DIR."
elif version=$("$PYTHON" -c 'import numpy, torch; print(torch.__version__)' 2>/dev/null); then
    echo "The peer is PyTorch $version."
    pytorch=true
else
    echo "No PyTorch: $PYTHON cannot import torch and numpy. Name one that can with PYTHON=PATH."
fi

# Every line of $times is "NAME MICROSECONDS". A peer that fails ends the run.
for turn in $(seq $turns); do
    echo "Turn $turn of $turns"
    bench/steps "$data" moons-ops moons-dot moons-replay >>"$times"
    if $yardstick; then
        output=$(bench/yardstick "$data")
        echo "$output" | awk -v expected="$(tail -n 1 "$data/moons_loss.csv" | cut -d, -f2)" '
            ($2 - expected) ^ 2 > 1e-18 { print "The yardstick ends on another loss." >"/dev/stderr"; exit 1 }
            { print "yardstick", $NF }' >>"$times"
    fi
    bench/steps "$data" tiny mlp cnn gpt >>"$times"
    if $pytorch; then
        output=$("$PYTHON" "$peers/torch_peer.py" time --threads 1 tiny mlp cnn gpt)
        echo "$output" | awk '{ print "pytorch-" $1, $3 }' >>"$times"
    fi
done

awk '
    function row(name, peer, ratio, unit) {
        if (peer in best)
            printf "%-14s %10.1f %10.1f   %.2f %s\n", name, best[name], best[peer], ratio, unit
        else
            printf "%-14s %10.1f %10s\n", name, best[name], "-"
    }
    function over(a, b) { return (a in best) && (b in best) ? best[a] / best[b] : 0 }
    function scalars(name) { row(name, "yardstick", over(name, "yardstick"), "yardsticks") }
    function tensors(name) { row(name, "pytorch-" name, over("pytorch-" name, name), "times as fast as PyTorch") }
    !($1 in best) || $2 < best[$1] { best[$1] = $2 + 0 }
    END {
        printf "\n%-14s %10s %10s\n", "us per step", "stepgrad", "peer"
        scalars("moons-ops"); scalars("moons-dot"); scalars("moons-replay")
        tensors("tiny"); tensors("mlp"); tensors("cnn"); tensors("gpt")
    }' "$times"
