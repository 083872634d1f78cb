#!/bin/sh
# Times stepgrad and PyTorch in turn on the first GPU, and prints the best time of each.
# `make bench-gpu` runs it in the build folder:  gpu.sh SOURCE_FOLDER
set -eu
source=$1 turns=${TURNS:-3} elements=268435456 rows=8192 classes=50257
unset STEPGRAD_CUDA_MODULE # the emulator is never timed
if ! cli/stepgrad info | grep 'cuda:0'; then
    cli/stepgrad info | grep 'no cuda' >&2
    exit 1
fi
export LC_ALL=C STEPGRAD_DEVICE=cuda STEPGRAD_CUDA_GRAPHS=1
scratch=$(mktemp -d)
times=$scratch/times
trap 'rm -rf "$scratch"' EXIT

has_pytorch=false
if version=$("$PYTHON" -c 'import numpy, torch; torch.zeros(1).cuda(); print(torch.__version__)' 2>/dev/null); then
    echo "Comparing with PyTorch $version."
    "$PYTHON" "$source/bench/same_losses.py" bench/losses mlp cnn gpt
    has_pytorch=true
else
    echo "Skipping PyTorch: $PYTHON has no PyTorch that can use the GPU. Choose another Python with PYTHON=PATH."
fi

examples/fashion --plot "$scratch/loss.svg" >"$scratch/output"
grep 'after 5 epochs' "$scratch/output"

# record AWK_PROGRAM COMMAND...
# The awk program turns the command's output into lines of "NAME MICROSECONDS".
# They are also printed at once, so that they are not lost if a later command fails.
record() {
    program=$1
    shift
    "$@" >"$scratch/output"
    awk "$program" "$scratch/output" | tee -a "$times" | paste -s -d ' ' -
}

steps() {
    env "$@" bench/steps "$source/tests/data" mlp cnn gpt mlp-replay cnn-replay gpt-replay
}

# shellcheck disable=SC2016 # the $ signs belong to awk
for turn in $(seq "$turns"); do
    echo "Turn $turn of $turns"
    record '{ print }' steps
    record '{ print "plain-" $0 }' steps STEPGRAD_CUDA_GRAPHS=0
    record '{ print }' bench/streams $elements $rows $classes
    $has_pytorch || continue
    # torch_peer.py prints "mlp eager 775 us, CUDA graph 111 us".
    record '{ print "pytorch-" $1, $3; print "pytorch-" $1 "-replay", $7 }' \
        "$PYTHON" "$source/bench/torch_peer.py" --device cuda mlp cnn gpt
    record '{ print }' "$PYTHON" "$source/bench/torch_loss.py" cuda $rows $classes
done

awk -v bytes=$((4 * elements)) '
    function speed(name, passes) { return passes * bytes / best[name] / 1e6 }
    function stream(name, passes) {
        printf "%-11s %9.1f   %.2f TB/s, %.0f%% of a copy\n", name, best[name], speed(name, passes),
            100 * speed(name, passes) / speed("copy", 2)
    }
    function cell(name) { return name in best ? sprintf("%.1f", best[name]) : "-" }
    function row(name, mode,    peer) {
        peer = "pytorch-" name
        printf "%-11s %9.1f %10s %9s", name, best[name], cell("plain-" name), cell(peer)
        if (peer in best)
            printf "   %.2f times as fast as PyTorch %s", best[peer] / best[name], mode
        print ""
    }
    !($1 in best) || $2 < best[$1] { best[$1] = $2 + 0 }
    END {
        printf "\n%-11s %9s %10s %9s\n", "us", "stepgrad", "no graphs", "PyTorch"
        split("mlp cnn gpt", nets)
        for (i = 1; i in nets; i++)
            row(nets[i], "in eager mode")
        for (i = 1; i in nets; i++)
            row(nets[i] "-replay", "with CUDA graphs")
        row("loss", "in eager mode")
        stream("copy", 2); stream("add", 3); stream("tanh", 2); stream("sum", 1)
    }' "$times"
