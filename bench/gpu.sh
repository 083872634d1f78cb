#!/bin/sh
# Times stepgrad and PyTorch in turns on the first card, and prints the best of each side by side.
# `make bench-gpu` runs it in the build folder:  gpu.sh SOURCE_FOLDER PEERS_FOLDER
set -eu
source=$1 peers=$2 elements=268435456 rows=8192 classes=50257 networks="mlp cnn gpt"
unset STEPGRAD_CUDA_MODULE # the emulation is never timed
if ! cli/stepgrad info | grep 'cuda:0'; then
    cli/stepgrad info | grep 'no cuda' >&2
    exit 1
fi
export LC_ALL=C STEPGRAD_DEVICE=cuda
times=$(mktemp)
trap 'rm -f "$times"' EXIT

pytorch=false
if [ ! -f "$peers/torch_peer.py" ]; then
    echo "No PyTorch: $peers has no torch_peer.py. Name its folder with PEERS=DIR."
elif "$PYTHON" -c 'import numpy, torch; torch.zeros(1).cuda(); print("The peer is PyTorch", torch.__version__)' 2>/dev/null; then
    pytorch=true
else
    echo "No PyTorch: $PYTHON has none that can use the card. Name one that has with PYTHON=PATH."
fi

examples/fashion --plot /dev/null | tail -n 1

# Every line of $times is "NAME MICROSECONDS". A peer that fails ends the run.
for turn in 1 2 3; do
    echo "Turn $turn of 3"
    bench/streams $elements $rows $classes >>"$times"
    for network in $networks; do
        bench/steps "$source/tests/data" "$network" >>"$times"
    done
    if $pytorch; then
        "$PYTHON" "$source/bench/torch_loss.py" cuda $rows $classes >>"$times"
        # shellcheck disable=SC2086 # a word for each network
        output=$("$PYTHON" "$peers/torch_peer.py" time --device cuda $networks)
        echo "$output" | awk '{ print "pytorch-" $1, $3 }' >>"$times"
    fi
done

awk -v bytes=$((4 * elements)) -v others="loss $networks" '
    function speed(name, passes) { return passes * bytes / best[name] / 1e6 }
    function stream(name, passes) {
        printf "%-6s %10.1f us   %.2f TB/s, %.0f%% of a copy\n", name, best[name], speed(name, passes),
            100 * speed(name, passes) / speed("copy", 2)
    }
    !($1 in best) || $2 < best[$1] { best[$1] = $2 + 0 }
    END {
        print ""
        stream("copy", 2); stream("add", 3); stream("tanh", 2); stream("sum", 1)
        count = split(others, names)
        for (i = 1; i <= count; i++) {
            printf "%-6s %10.1f us", names[i], best[names[i]]
            peer = "pytorch-" names[i]
            if (peer in best)
                printf "   PyTorch %.1f us: %.2f times as fast", best[peer], best[peer] / best[names[i]]
            print ""
        }
    }' "$times"
