/* What a bug report needs to know. */
#include "debug/layout.h"
#include "kernels/cpu/blas.h"
#include "stepgrad/inspect.h"

#ifdef _OPENMP
#include <omp.h>
#endif

#ifndef HAVE_LIBMVEC
#define HAVE_LIBMVEC 0
#endif
#ifndef HAVE_ZLIB
#define HAVE_ZLIB 0
#endif
#ifndef HAVE_LIBZIP
#define HAVE_LIBZIP 0
#endif
#ifndef HAVE_JANSSON
#define HAVE_JANSSON 0
#endif
#ifndef HAVE_LIBCSV
#define HAVE_LIBCSV 0
#endif
#ifndef HAVE_LIBPNG
#define HAVE_LIBPNG 0
#endif

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

static const char *vector_loops(void)
{
#if HAVE_TARGET_CLONES
    return __builtin_cpu_supports("avx512f") ? "AVX-512"
           : __builtin_cpu_supports("avx2")  ? "AVX2"
                                             : "SSE2";
#else
    return "the compiler's default instructions";
#endif
}

static void print_devices(FILE *file)
{
    const char *problem;
    const sg_gpu_module *module = sg_find_gpus(&problem);
    fprintf(file, "Devices          cpu\n");
    if (!module)
        fprintf(file, "                 no cuda: %s\n", problem);
    for (int i = 0; module && i < sg_gpu_count(); i++)
        fprintf(file, "                 cuda:%d, %s\n", i, module->describe(i).text);
}

int sg_print_info(FILE *file)
{
    sg_call call = {.name = "print_info"};
    if (!sg_not_null(call, file, "the file"))
        return -1;
    fprintf(file, "stepgrad         %s\n", sg_version());
    fprintf(file, "Compiler         %s\n", COMPILER);
    print_devices(file);
    fprintf(file, "Matrix products  %s\n", sg_blas_name());
#ifdef _OPENMP
    fprintf(file, "Threads          up to %d, by OpenMP\n", omp_get_max_threads());
#else
    fprintf(file, "Threads          1 (built without OpenMP)\n");
#endif
    fprintf(file, "Vector loops     %s\n", vector_loops());
    fprintf(file, "Vector maths     %s\n",
            HAVE_LIBMVEC ? "libmvec" : "none: libm, one number at a time");
    fprintf(file, "Gzipped files    %s\n", HAVE_ZLIB ? "zlib" : "refused (built without zlib)");
    fprintf(file, "NPZ              %s\n",
            HAVE_LIBZIP ? "libzip" : "refused (built without libzip)");
    fprintf(file, "safetensors      %s\n",
            HAVE_JANSSON ? "Jansson" : "refused (built without Jansson)");
    fprintf(file, "CSV              %s\n",
            HAVE_LIBCSV ? "libcsv" : "refused (built without libcsv)");
    fprintf(file, "PNG              %s\n",
            HAVE_LIBPNG ? "libpng" : "refused (built without libpng)");
    fprintf(file, "Graph layout     %s\n",
            sg_can_lay_out() ? "Graphviz dot"
                             : "none: install graphviz to have pages draw the graph");
    return sg_check_written(call, file) ? 0 : -1;
}
