# How configure finds the CUDA toolkit, and a C++ compiler for the CUDA emulator.

# SG_TRY_NVCC(FLAGS, IF-IT-LINKS, IF-NOT)
AC_DEFUN([SG_TRY_NVCC], [
  cat >conftest.cu <<'EOF_CUDA'
#include <cublasLt.h>
#include <cublas_v2.h>
#if CUBLAS_VER_MAJOR < 12
#error stepgrad needs CUDA 12 or later
#endif
__global__ void kernel() {}
int main() { kernel<<<1, 1>>>(); return cublasCreate(nullptr); }
EOF_CUDA
  AS_IF(["$NVCC" -std=c++17 $NVCCFLAGS $1 conftest.cu -o conftest.cuda -lcublas -lcublasLt >&AS_MESSAGE_LOG_FD 2>&1], [$2], [$3])
  rm -f conftest.cu conftest.cuda
])

# Changes sg_archs, the compute capabilities of this machine's GPUs, to some that nvcc knows.
AC_DEFUN([SG_FIT_CUDA_ARCH], [
  sg_known=`"$NVCC" --list-gpu-arch 2>/dev/null | sed -n 's/^compute_\([[0-9]]*\)$/\1/p' | sort -n`
  sg_fitted=
  for sg_arch in $sg_archs; do
    sg_number=`echo $sg_arch | tr -d .` sg_best=
    for sg_each in ${sg_known:-$sg_number}; do
      AS_IF([test $sg_each -le $sg_number], [sg_best=$sg_each])
    done
    AS_IF([test -z "$sg_best"],
          [AC_MSG_WARN([the GPU with compute capability $sg_arch is too old for $NVCC: it needs an older CUDA toolkit])],
          [test $sg_best != $sg_number],
          [AC_MSG_WARN([the GPU with compute capability $sg_arch is too new for $NVCC: its driver will compile the kernels on first use])])
    sg_fitted="$sg_fitted $sg_best"
  done
  sg_archs=`echo $sg_fitted | tr ' ' '\n' | sort -u`
])

# Machine code for each architecture, and PTX, which the driver of a newer GPU can compile.
AC_DEFUN([SG_CHOOSE_CUDA_ARCH], [
  sg_archs=$with_cuda_arch
  AS_IF([test -z "$sg_archs" || test "$sg_archs" = native], [
    sg_archs=`nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep '^[[0-9]]*\.[[0-9]]$' | sort -u`
    AS_IF([test -z "$sg_archs" && test "$with_cuda_arch" = native],
          [AC_MSG_ERROR([--with-cuda-arch=native was given, but nvidia-smi finds no GPU])])
    SG_FIT_CUDA_ARCH])
  sg_archs=`echo ${sg_archs:-75} | tr , ' ' | sed 's/sm_//g; s/\.//g'`
  for sg_arch in $sg_archs; do
    CUDA_ARCH="$CUDA_ARCH -gencode arch=compute_$sg_arch,code=sm_$sg_arch"
    CUDA_ARCH="$CUDA_ARCH -gencode arch=compute_$sg_arch,code=compute_$sg_arch"
  done
])

AC_DEFUN([SG_FIND_CUDA], [
  AS_CASE([$with_cuda],
          [''|yes], [sg_path=$PATH${CUDA_HOME:+:$CUDA_HOME/bin}:/usr/local/cuda/bin],
          [sg_path=$with_cuda/bin])
  AC_PATH_PROG([NVCC], [nvcc], [], [$sg_path])
  AS_IF([test -n "$NVCC"], [
    SG_CHOOSE_CUDA_ARCH
    SG_TRY_NVCC([$CUDA_ARCH],
      [sg_found="CUDA `"$NVCC" --version | sed -n 's/.*release \([[0-9.]]*\).*/\1/p'`, for compute capability $sg_archs"],
      [AS_IF([test -n "$with_cuda_arch"],
             [AC_MSG_ERROR([$NVCC cannot build for --with-cuda-arch=$with_cuda_arch: config.log has its message])],
             [AC_MSG_WARN([$NVCC cannot build a program with cuBLAS 12 or later: config.log has its message])])])
    CUDA_SUMMARY=$sg_found
    # The module remembers where cuBLAS is, because the system's loader often cannot find it.
    sg_root=`AS_DIRNAME(["$NVCC"])`/..
    for sg_folder in "$sg_root/lib" "$sg_root/lib64"; do
      AS_IF([test -e "$sg_folder/libcublas.so"], [CUDA_RPATH="-Xlinker -rpath=`cd "$sg_folder" && pwd`"])
    done])
])

AC_DEFUN([SG_CUDA], [
  AC_ARG_VAR([NVCC], [the CUDA compiler])
  AC_ARG_VAR([NVCCFLAGS], [its flags, such as -ccbin g++-12])
  AC_ARG_WITH([cuda-arch], [AS_HELP_STRING([--with-cuda-arch=LIST],
    [the compute capabilities to build for, as in 80,90 (default: this machine's GPUs, or 75)])])
  SG_OPTIONAL([cuda], [CUDA for GPUs], [SG_FIND_CUDA],
              [the device cuda is not available], [nvcc and cuBLAS, from CUDA 12 or 13])
  AS_IF([test "$sg_have_cuda" = yes], [sg_cuda=1], [sg_cuda=0])
  AC_DEFINE_UNQUOTED([HAVE_CUDA], [$sg_cuda], [1 if the CUDA module is built, and otherwise 0.])
  AM_CONDITIONAL([HAVE_CUDA], [test "$sg_have_cuda" = yes])
  AC_SUBST([CUDA_ARCH])
  AC_SUBST([CUDA_RPATH])
  AC_SUBST([CUDA_SUMMARY])
])

AC_DEFUN([SG_FIND_EMULATION], [
  AC_ARG_VAR([CXX], [a C++17 compiler, to test the GPU kernels with the CUDA emulator])
  AC_ARG_VAR([CXXFLAGS], [its flags (default: -O1)])
  AC_CHECK_PROGS([CXX], [c++ g++ clang++])
  : ${CXXFLAGS=-O1}
  printf '#include <functional>\nint main() { if constexpr (true) return 0; }\n' >conftest.cc
  AS_IF([test -n "$CXX" && $CXX -std=c++17 $CXXFLAGS conftest.cc -o conftest.cxx >&AS_MESSAGE_LOG_FD 2>&1],
        [sg_found="built by $CXX, for make check-emulation"])
  rm -f conftest.cc conftest.cxx
])
