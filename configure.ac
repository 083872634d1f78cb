AC_PREREQ([2.69])
AC_INIT([stepgrad], [0.1.0])
AC_CONFIG_SRCDIR([lib/stepgrad.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
dnl tests/local.mk uses a variable inside the name of a variable, as the silent rules do.
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability-recursive])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
# Libtool assumes that the loader searches /usr/local/lib, but that is true only after ldconfig.
AS_IF([test "$prefix" != /usr], [: ${lt_cv_sys_lib_dlsearch_path_spec="/lib /usr/lib /lib64 /usr/lib64"}])
LT_INIT([pic-only])
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing: install it, and run autoreconf -i again])])
PKG_PROG_PKG_CONFIG
AC_SEARCH_LIBS([tanh], [m])
AC_SEARCH_LIBS([pthread_once], [pthread])
# The test needs the header, because GNU libiconv's renames the functions. conda and MacPorts have it.
SG_TRY_LINK([], [], [#include <iconv.h>], [iconv_open("", "");], [:], [LIBS="-liconv $LIBS"])
AC_SEARCH_LIBS([dlopen], [dl])

# The flags that the code relies on. No multiplication is fused with an addition, so a rule gives
# the same bits wherever it is compiled. errno and floating-point traps are never read, and
# keeping them would stop loops from being vectorised. NaN and infinity work as IEEE 754 says.
SG_CFLAGS="-std=c11 -ffp-contract=off"
SG_LIB_CFLAGS="-fvisibility=hidden -fno-math-errno -fno-trapping-math -fopenmp-simd"
SG_WARNINGS="-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AC_MSG_CHECKING([whether $CC has _Generic, __auto_type and statement expressions])
SG_TRY_LINK([$SG_CFLAGS $SG_LIB_CFLAGS], [], [],
            [return __extension__({ __auto_type x = 0; _Generic(x, int: x); });],
            [AC_MSG_RESULT([yes])],
            [AC_MSG_RESULT([no]); AC_MSG_ERROR([stepgrad needs gcc or clang])])
# clang warns about each loop that it cannot vectorise because the loop calls libm.
SG_TRY_LINK([-Werror -Wpass-failed], [], [], [], [SG_LIB_CFLAGS="$SG_LIB_CFLAGS -Wno-pass-failed"], [:])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make every warning an error])])
SG_CXX_WARNINGS="-Wall -Wextra -Wshadow"
SG_NVCC_WARNINGS="-Xcompiler -Wall,-Wextra"
AS_IF([test "$enable_werror" = yes],
      [SG_WARNINGS="$SG_WARNINGS -Werror" SG_CXX_WARNINGS="$SG_CXX_WARNINGS -Werror"
       SG_NVCC_WARNINGS="$SG_NVCC_WARNINGS,-Werror -Werror all-warnings -Xptxas -warn-spills"])
AC_SUBST([SG_CXX_WARNINGS])
AC_SUBST([SG_NVCC_WARNINGS])
AC_SUBST([SG_CFLAGS])
AC_SUBST([SG_LIB_CFLAGS])
AC_SUBST([SG_WARNINGS])

SG_OPTIONAL([blas], [CBLAS for matrix products], [SG_FIND_BLAS],
            [stepgrad uses its own loop, which is slower], [libopenblas-dev])
SG_OPTIONAL([openmp], [OpenMP for threads], [SG_FIND_OPENMP],
            [stepgrad uses one thread], [gcc, or clang with libomp-dev])
SG_OPTIONAL([libmvec], [glibc's vector exp, log and tanh], [SG_FIND_LIBMVEC],
            [libm computes one number at a time], [gcc, and glibc 2.35 on x86-64])
SG_OPTIONAL([zlib], [zlib for gzipped files], [SG_FIND_ZLIB],
            [gzipped files cannot be read], [zlib1g-dev])
SG_OPTIONAL([libzip], [libzip for NPZ files], [SG_FIND_LIBZIP],
            [NPZ files cannot be read], [libzip-dev])
SG_OPTIONAL([jansson], [Jansson for safetensors files], [SG_FIND_JANSSON],
            [parameters and models cannot be saved or loaded], [libjansson-dev])
SG_OPTIONAL([libcsv], [libcsv for CSV files], [SG_FIND_LIBCSV],
            [CSV files cannot be read], [libcsv-dev])
SG_OPTIONAL([libpng], [libpng for PNG files], [SG_FIND_LIBPNG],
            [images cannot be saved], [libpng-dev])
SG_OPTIONAL([pcre2], [PCRE2 for the tokenizer of examples/gpt2], [SG_FIND_PCRE2],
            [examples/gpt2 is not built], [libpcre2-dev])
SG_OPTIONAL([mpi], [MPI for examples/fashion_mpi], [SG_FIND_MPI],
            [examples/fashion_mpi is not built], [libopenmpi-dev])
SG_OPTIONAL([check], [Check for the tests], [SG_FIND_CHECK],
            ['make check' cannot run], [check])
SG_CUDA
SG_OPTIONAL([emulation], [C++ to test the GPU kernels on the CPU], [SG_FIND_EMULATION],
            [the GPU kernels can be tested only on a GPU], [g++ or clang++])
AM_CONDITIONAL([HAVE_EMULATION], [test "$sg_have_emulation" = yes])
SG_FIND_TARGET_CLONES
AM_CONDITIONAL([HAVE_JANSSON], [test "$sg_have_jansson" = yes])
AM_CONDITIONAL([HAVE_PCRE2], [test "$sg_have_pcre2" = yes])
AM_CONDITIONAL([HAVE_MPI], [test "$sg_have_mpi" = yes])
AM_CONDITIONAL([HAVE_CHECK], [test "$sg_have_check" = yes])

# Some tests count allocations or make them fail. They replace malloc with the linker's --wrap.
SG_TRY_LINK([-Wl,--wrap=malloc], [], [], [], [sg_have_wrap=yes], [sg_have_wrap=no])
AS_IF([test "$sg_have_check,$sg_have_wrap" = yes,no],
      [sg_summary_check="Check; the allocation tests are skipped, because the linker has no --wrap"])
AM_CONDITIONAL([HAVE_WRAP], [test "$sg_have_wrap" = yes])

# With an rpath, a program finds the library under any prefix, without LD_LIBRARY_PATH or ldconfig.
AS_IF([test "$prefix" != /usr], [SG_RPATH='-Wl,-rpath,"${libdir}"'])
AC_SUBST([SG_RPATH])

# A shared library records its dependencies. With only a static one, every program must name them.
sg_needs="$BLAS_LIBS $LIBZIP_STATIC_LIBS $JANSSON_LIBS $LIBCSV_LIBS $LIBPNG_LIBS $ZLIB_LIBS $MVEC_LIBS $OPENMP_CFLAGS $LIBS"
AS_IF([test "$enable_shared" = yes], [SG_PRIVATE_LIBS=$sg_needs], [SG_PUBLIC_LIBS=$sg_needs SG_RPATH=])
AC_SUBST([SG_PRIVATE_LIBS])
AC_SUBST([SG_PUBLIC_LIBS])

# Libtool cannot install into a path with a space, so install.mk then copies the files itself.
# On macOS that does not work, because a shared library there contains its own path.
AS_CASE([$prefix$exec_prefix$libdir$bindir], [*' '*], [sg_has_space=yes])
AS_CASE([$sg_has_space,$enable_shared,$host_os], [yes,yes,darwin*],
        [AC_MSG_ERROR([on macOS, a prefix with a space needs --disable-shared])])
AM_CONDITIONAL([PREFIX_HAS_SPACE], [test "$sg_has_space" = yes])

AC_CONFIG_FILES([Makefile stepgrad.pc])
AC_OUTPUT

cat <<EOF

stepgrad $PACKAGE_VERSION is configured.
  Compiler          $CC $CFLAGS
  Matrix products   $sg_summary_blas
  Threads           $sg_summary_openmp
  Vector loops      $sg_summary_clones
  Vector maths      $sg_summary_libmvec
  GPU               $sg_summary_cuda
  GPU emulator      $sg_summary_emulation
  Gzipped files     $sg_summary_zlib
  NPZ files         $sg_summary_libzip
  safetensors files $sg_summary_jansson
  CSV files         $sg_summary_libcsv
  PNG files         $sg_summary_libpng
  GPT-2 tokenizer   $sg_summary_pcre2
  MPI example       $sg_summary_mpi
  Tests             $sg_summary_check
  Prefix            $prefix
EOF
