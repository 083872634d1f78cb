#!/bin/sh
# The CUDA lessons must compile with nvcc, not only with the emulator. This needs nvcc, but
# no GPU:  nvcc.sh BUILD_FOLDER SOURCE_FOLDER
cd "$1" || exit 1
top_srcdir=$2 PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin:/usr/local/cuda/bin
# shellcheck source=tests/support/checks.sh
. "$top_srcdir/tests/support/checks.sh"
# shellcheck source=tests/support/learn.sh
. "$top_srcdir/tests/support/learn.sh"

cd "$source/tutorials" || exit 1
# Warning 177 is about a kernel that is never launched, as in every starter.
compile_all() {
    includes=$(printf -- '-I%s ' kit [0-9]*/given)
    # shellcheck disable=SC2086 # a list of flags
    printf '%s\n' [0-9]*/exercise.cu [0-9]*/solution.cu [0-9]*/given/*.cu |
        xargs -P "$(nproc)" -I{} nvcc -std=c++17 -rdc=true -Werror all-warnings -diag-suppress 177 \
            $includes -ptx -o /dev/null {}
}
check "nvcc compiles every exercise and solution" compile_all

# The emulator lets a kernel read a global variable of the host, and nvcc does not.
cd "$scratch" && mkdir bin broken && learn init work >/dev/null && cd work || exit 1
export CUDA_VISIBLE_DEVICES=-1
{ echo 'float zero = 0;' && learn solution 22 | sed 's/: 0;/: zero;/'; } >22-threads/exercise.cu
check "nvcc fails what it refuses" fails 'but nvcc does not compile it' learn check 22
check "its message has the student's line" said '^22-threads/exercise.cu\(15\): error'
check "the lesson is not done" prints 'started +22-threads' learn list
check "nvcc does not change a mark" prints '^work,(0,){21}1,' "$stepgrad" grade .
printf '#!/bin/sh\necho "error: unsupported GNU version"; exit 1\n' >../broken/nvcc && chmod +x ../broken/nvcc
learn solution 22 >22-threads/exercise.cu
check "a broken nvcc fails nothing" prints '^✓ passed all' env PATH="$scratch/broken:$PATH" "$stepgrad" learn check 22

# With a fake nvidia-smi, stepgrad builds with nvcc and runs the program until it calls the driver.
printf '#!/bin/sh\necho "GPU 0: a fake"\n' >../bin/nvidia-smi && chmod +x ../bin/nvidia-smi
learn solution loss-kernel >25-loss-kernel/exercise.cu
PATH=$scratch/bin:$PATH CUDA_VISIBLE_DEVICES=99 learn check loss-kernel >"$scratch/output" 2>&1
check "the check runs in the emulator first" said '^✓ passed all'
check "the check then runs on the GPU" said 'The kernels run on your GPU'
check "the program is linked, and finds no GPU" said 'CUDA reports: .*(driver|no CUDA-capable device)'
check "the GPU is named as the cause" said 'Your code is not the cause'
check "a demo then runs in the emulator" prints 'The kernels run on the CPU' \
    env PATH="$scratch/bin:$PATH" CUDA_VISIBLE_DEVICES=99 "$stepgrad" learn run 22
finish
