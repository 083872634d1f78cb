/* In stepgrad.c, this takes the place of the config.h and the compiler flags that configure finds.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* asks for the POSIX functions, also under -std=c11 */
#endif
#include <stdint.h> /* any header of the C library defines __GLIBC__, if that is glibc */

#define HAVE_CUDA 0
#define LIBRARY_FOLDER ""

/* Each optional library is off, unless its flag is given. */
#ifdef STEPGRAD_WITH_BLAS /* -lopenblas */
#define HAVE_CBLAS 1
#define HAVE_OPENBLAS 1
#endif
#ifdef STEPGRAD_WITH_LIBMVEC /* -lmvec */
#define HAVE_LIBMVEC 1
#endif
#ifdef STEPGRAD_WITH_ZLIB /* -lz */
#define HAVE_ZLIB 1
#endif
#ifdef STEPGRAD_WITH_LIBZIP /* -lzip */
#define HAVE_LIBZIP 1
#endif
#ifdef STEPGRAD_WITH_JANSSON /* -ljansson */
#define HAVE_JANSSON 1
#endif
#ifdef STEPGRAD_WITH_LIBCSV /* -lcsv */
#define HAVE_LIBCSV 1
#endif
#ifdef STEPGRAD_WITH_LIBPNG /* -lpng */
#define HAVE_LIBPNG 1
#endif

/* On x86-64, the program chooses its vector instructions when it runs. */
#ifdef __x86_64__
#define HAVE_CPU_SUPPORTS 1
#if defined(__OPTIMIZE__) && defined(__GLIBC__) && !defined(__clang__)
#define HAVE_TARGET_CLONES 1
#endif
#endif

/* a * b + c is rounded twice, never fused into one instruction, so every CPU gives the same bits.
 */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif

/* The headers are now part of this file, and not all of their helpers are used. */
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-const-variable"

/* Without -fopenmp, "#pragma omp" does nothing. With it, a loop that calls libm may stay scalar. */
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
