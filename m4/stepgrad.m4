# How configure finds stepgrad's optional dependencies.

# SG_TRY_LINK(FLAGS, LIBS, PROLOGUE, BODY, IF-IT-LINKS, IF-NOT, [FURTHER-TEST])
AC_DEFUN([SG_TRY_LINK], [
  sg_saved_cflags=$CFLAGS sg_saved_libs=$LIBS
  CFLAGS="$CFLAGS $1" LIBS="$2 $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[$3]], [[$4]])], [sg_links=yes; $7], [sg_links=no])
  CFLAGS=$sg_saved_cflags LIBS=$sg_saved_libs
  AS_IF([test "$sg_links" = yes], [$5], [$6])
])

# SG_TRY_START(FLAGS, LIBS, PROLOGUE, BODY, IF-IT-STARTS, IF-NOT)
# A library may link and still not load: musl-gcc links with libraries that were built for glibc.
# So this also starts the program, which returns before BODY.
AC_DEFUN([SG_TRY_START], [
  SG_TRY_LINK([$1], [$2], [$3], [volatile int skip = 1; if (skip) return 0; $4], [$5], [$6],
              [test "$cross_compiling" = yes ||
               OPENBLAS_NUM_THREADS=1 ./conftest$EXEEXT >&AS_MESSAGE_LOG_FD 2>&1 || sg_links=no])
])

# SG_ASK_PKG_CONFIG(PACKAGE): sets sg_flags and sg_libs, if pkg-config knows the package.
# Of the compiler flags we take only the header folders. The others may be meant for another compiler,
# or may not survive Libtool: it turns Homebrew's "-Xpreprocessor -fopenmp" into "-fopenmp".
AC_DEFUN([SG_ASK_PKG_CONFIG], [
  PKG_CHECK_EXISTS([$1], [
    sg_flags=`$PKG_CONFIG --cflags-only-I $1 | sed 's/^-I/-isystem /; s/ -I/ -isystem /g'`
    sg_libs=`$PKG_CONFIG --libs $1`])
])

# SG_OPTIONAL(NAME, WHAT, FINDER, WITHOUT-IT, WHERE-TO-GET-IT)
# Adds --without-NAME, and --with-NAME, which makes a missing dependency an error.
# FINDER sets sg_found to a description of what it found.
AC_DEFUN([SG_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not use $2])])
  sg_found=
  AS_IF([test "$with_$1" != no], [$3])
  AC_MSG_CHECKING([for $2])
  AC_MSG_RESULT([${sg_found:-no}])
  AS_IF([test -n "$sg_found"], [sg_have_$1=yes sg_summary_$1=$sg_found],
        [test "$with_$1" = no], [sg_summary_$1="turned off: $4"],
        [test -n "$with_$1"], [AC_MSG_ERROR([--with-$1 was given, but it is missing: it needs $5])],
        [sg_summary_$1="not found: $4 (it needs $5)"])
])

# We do not look for the reference BLAS, because it is slower than stepgrad's own loop.
AC_DEFUN([SG_FIND_BLAS], [
  AC_ARG_VAR([BLAS_CFLAGS], [compiler flags for a CBLAS of your choice])
  AC_ARG_VAR([BLAS_LIBS], [linker flags for a CBLAS of your choice])
  m4_pushdef([SG_SGEMM],
    [[float x = 0; cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, &x, 1, &x, 1, 0, &x, 1);]])
  AS_IF([test -n "$BLAS_LIBS"], [
    SG_TRY_LINK([$BLAS_CFLAGS], [$BLAS_LIBS], [#include <cblas.h>], SG_SGEMM, [sg_found=CBLAS],
                [AC_MSG_ERROR([cblas_sgemm does not link with BLAS_LIBS=$BLAS_LIBS])])])
  # Accelerate is a part of macOS.
  AS_IF([test -z "$sg_found"], [
    SG_TRY_START([], [-framework Accelerate], [#include <Accelerate/Accelerate.h>], SG_SGEMM,
                 [sg_found=Accelerate BLAS_CFLAGS= BLAS_LIBS="-framework Accelerate"
                  AC_DEFINE([HAVE_ACCELERATE], [1], [The CBLAS is Apple's Accelerate.])])])
  AS_IF([test -z "$sg_found"], [
    sg_flags= sg_libs=-lopenblas
    SG_ASK_PKG_CONFIG([openblas])
    SG_TRY_START([$sg_flags], [$sg_libs], [#include <cblas.h>], SG_SGEMM,
                 [sg_found=CBLAS BLAS_CFLAGS=$sg_flags BLAS_LIBS=$sg_libs])])
  m4_popdef([SG_SGEMM])
  AS_IF([test -n "$sg_found"], [AC_DEFINE([HAVE_CBLAS], [1], [CBLAS does the large matrix products.])])
  AS_IF([test "$sg_found" = CBLAS], [
    SG_TRY_LINK([$BLAS_CFLAGS], [$BLAS_LIBS], [#include <cblas.h>], [return openblas_get_parallel();],
                [sg_found=OpenBLAS; AC_DEFINE([HAVE_OPENBLAS], [1], [The CBLAS is OpenBLAS.])])])
])

AC_DEFUN([SG_FIND_OPENMP], [
  SG_TRY_START([-fopenmp], [], [#include <omp.h>], [return omp_get_max_threads();],
               [sg_found=OpenMP OPENMP_CFLAGS=-fopenmp])
  AC_SUBST([OPENMP_CFLAGS])
])

AC_DEFUN([SG_FIND_LIBMVEC], [
  SG_TRY_LINK([-Werror=attributes -Werror=unknown-attributes], [], [], [],
              [sg_flags=-Werror=unknown-attributes], [sg_flags=-Werror=attributes])
  SG_TRY_LINK([$sg_flags], [-lmvec],
              [__attribute__((simd("notinbranch"))) float tanhf(float); void _ZGVdN8v_tanhf(void);],
              [_ZGVdN8v_tanhf();],
              [sg_found=libmvec MVEC_LIBS=-lmvec
               AC_DEFINE([HAVE_LIBMVEC], [1], [The compiler can call libmvec from a loop.])])
  AC_SUBST([MVEC_LIBS])
])

AC_DEFUN([SG_FIND_ZLIB], [
  SG_TRY_START([], [-lz], [#include <zlib.h>], [gzopen("", "rb");],
               [sg_found=zlib ZLIB_LIBS=-lz; AC_DEFINE([HAVE_ZLIB], [1], [zlib reads gzipped files.])])
  AC_SUBST([ZLIB_LIBS])
])

# SG_FIND_FORMAT(NAME, VARIABLE, PKG-CONFIG-NAME, LIBS-OTHERWISE, HEADER, CALL)
# Sets VARIABLE_LIBS and HAVE_VARIABLE, and adds to FORMAT_CFLAGS.
AC_DEFUN([SG_FIND_FORMAT], [
  sg_flags= sg_libs=$4
  SG_ASK_PKG_CONFIG([$3])
  SG_TRY_START([$sg_flags], [$sg_libs], [#include <$5>], [return !$6;],
               [sg_found=$1 $2_LIBS=$sg_libs FORMAT_CFLAGS="$FORMAT_CFLAGS $sg_flags"
                AC_DEFINE([HAVE_$2], [1], [$1 is available.])])
  AC_SUBST([$2_LIBS])
  AC_SUBST([FORMAT_CFLAGS])
])

AC_DEFUN([SG_FIND_JANSSON], [SG_FIND_FORMAT([Jansson], [JANSSON], [jansson], [-ljansson], [jansson.h], [json_dumpb(0, 0, 0, 0)])])
AC_DEFUN([SG_FIND_LIBCSV], [SG_FIND_FORMAT([libcsv], [LIBCSV], [libcsv], [-lcsv], [csv.h], [csv_strerror(0)])])
AC_DEFUN([SG_FIND_LIBPNG], [SG_FIND_FORMAT([libpng], [LIBPNG], [libpng], [-lpng], [png.h], [png_image_write_to_stdio(0, 0, 0, 0, 0, 0)])])

# Debian has no static libzip. If stepgrad.pc named it there, no static program would link.
AC_DEFUN([SG_FIND_LIBZIP], [
  SG_FIND_FORMAT([libzip], [LIBZIP], [libzip], [-lzip], [zip.h], [zip_open("", ZIP_RDONLY, 0)])
  AS_IF([test -n "$sg_found"], [
    sg_libs=`$PKG_CONFIG --static --libs libzip 2>/dev/null`
    SG_TRY_LINK([-static $sg_flags], [$sg_libs], [#include <zip.h>], [return !zip_open("", 0, 0);],
                [LIBZIP_STATIC_LIBS=$sg_libs], [:])])
  AC_SUBST([LIBZIP_STATIC_LIBS])
])

# SG_FIND_FOR_EXAMPLE(NAME, VARIABLE, PKG-CONFIG-NAMES, PROLOGUE, CALL)
# Sets VARIABLE_CFLAGS and VARIABLE_LIBS, for a library that an example uses and libstepgrad does not.
AC_DEFUN([SG_FIND_FOR_EXAMPLE], [
  sg_flags= sg_libs=
  for sg_package in $3; do
    AS_IF([test -z "$sg_libs"], [SG_ASK_PKG_CONFIG([$sg_package])])
  done
  SG_TRY_START([$sg_flags], [$sg_libs], [$4], [return !$5;],
               [sg_found=$1 $2_CFLAGS=$sg_flags $2_LIBS=$sg_libs])
  AC_SUBST([$2_CFLAGS])
  AC_SUBST([$2_LIBS])
])

AC_DEFUN([SG_FIND_PCRE2], [SG_FIND_FOR_EXAMPLE([PCRE2], [PCRE2], [libpcre2-8], [#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>], [pcre2_match_data_create(1, 0)])])
AC_DEFUN([SG_FIND_MPI], [SG_FIND_FOR_EXAMPLE([MPI], [MPI], [mpi-c ompi-c mpich], [#include <mpi.h>], [MPI_Init(0, 0)])])

# The linker flag stops GNU ld from reading OpenBLAS and the other libraries that libstepgrad needs,
# for every test program. Linking cli/stepgrad still checks that no symbol is missing.
AC_DEFUN([SG_FIND_CHECK], [
  PKG_CHECK_MODULES([CHECK], [check >= 0.13], [
    SG_TRY_START([$CHECK_CFLAGS], [$CHECK_LIBS], [#include <check.h>], [return !suite_create("");],
                 [sg_found=Check])], [:])
  SG_TRY_LINK([-Wl,--allow-shlib-undefined], [], [], [],
              [CHECK_LIBS="$CHECK_LIBS -Wl,--allow-shlib-undefined"], [:])
])

# clang 14 gives the clones of a static function a global name, so that two files with the same
# function do not link. That is why this test links two such files.
# The loader chooses a clone through an ifunc symbol. With musl such a program links, but cannot run.
AC_DEFUN([SG_FIND_TARGET_CLONES], [
  AC_MSG_CHECKING([whether vector code can be chosen at run time])
  sg_summary_clones="the compiler's default instructions"
  SG_TRY_LINK([], [], [], [__builtin_cpu_init(); return __builtin_cpu_supports("avx512f");],
              [AC_DEFINE([HAVE_CPU_SUPPORTS], [1], [The program can ask an x86 CPU which instructions it supports.])
               sg_summary_clones="chosen at run time for matrix products only"], [:])
  m4_pushdef([SG_CLONED],
    [[__attribute__((target_clones("avx512f", "avx2", "default"))) static int f(void) { return 0; }]])
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([SG_CLONED[ int (*first)(void) = f;]])],
                    [cp "conftest.$ac_objext" "confclone.$ac_objext"])
  SG_TRY_LINK([-Werror], [confclone.$ac_objext], [#include <stdint.h>
              ]SG_CLONED[ int (*second)(void) = f;], [return __GLIBC__ + second();],
              [sg_summary_clones="AVX-512, AVX2 or SSE2, chosen at run time"
               AC_DEFINE([HAVE_TARGET_CLONES], [1], [A function can be compiled for several CPUs.])],
              [:])
  m4_popdef([SG_CLONED])
  rm -f "confclone.$ac_objext"
  AC_MSG_RESULT([$sg_links])
])
