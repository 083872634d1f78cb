# shellcheck shell=sh
# The tests that must pass on every device. They are the CPU's test programs, run with "cuda".
# shellcheck disable=SC2034 # the scripts that read this file use the lists
long_tests="tensor/test_large tensor/test_random_graphs gpu/test_gpu"
short_tests="gpu/test_cuda_graphs gpu/test_layers
    graph/test_backward runtime/test_errors runtime/test_memory runtime/test_nodes runtime/test_replay
    runtime/test_carry nn/test_attention nn/test_convolution nn/test_flat nn/test_layer_edges
    nn/test_layer_reference nn/test_sampling tensor/test_losses tensor/test_reductions
    tensor/test_shapes io/test_weights autodiff/test_modes autodiff/test_vectorize
    tensor/test_arrays tensor/test_casts tensor/test_custom tensor/test_edges tensor/test_random
    tensor/test_reference tensor/test_refusals nn/test_batches nn/test_layers nn/test_optimizers
    nn/test_network_ops nn/test_networks nn/test_training
    io/test_npy io/test_params debug/test_checks debug/test_pictures debug/test_stepper debug/test_trace"
sanitized_tests="gpu/test_layers gpu/test_gpu gpu/test_cuda_graphs tensor/test_reference"
skipped=77

# Starting CUDA takes most of a second, so a program's tests share one process.
# run_on_cuda LIST [WRAPPER...]
run_on_cuda() {
    list=$1 status=0
    shift
    for program in $list; do
        module=${STEPGRAD_CUDA_MODULE:-}
        if [ "$program" = runtime/test_memory ]; then # it is linked statically, where it is built at all
            [ -x "tests/$program" ] || continue
            module=${module:-$PWD/lib/.libs/stepgrad/cuda.so}
        fi
        env ${module:+STEPGRAD_CUDA_MODULE="$module"} STEPGRAD_DEVICE=cuda CK_FORK=no "$@" "tests/$program" ||
            { echo "FAILED: $program, with the status $?" && status=1; }
    done
    return $status
}

use_emulation() {
    export STEPGRAD_CUDA_MODULE="$PWD/tests/gpu/emulated.so"
    [ -f "$STEPGRAD_CUDA_MODULE" ] && return
    echo "Skipped: the CUDA emulator was not built. It needs a C++ compiler."
    exit $skipped
}

has_gpu() {
    unset STEPGRAD_CUDA_MODULE
    cli/stepgrad info | grep 'cuda:0' || ! cli/stepgrad info | grep 'no cuda'
}
