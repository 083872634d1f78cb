/* Finding and loading the CUDA module, once per process. */
#include "config.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernels/compute.h"

enum { PATH_SIZE = 4096 };

static const sg_gpu_module *module;
static int gpu_count;
static char problem_text[PATH_SIZE + 512];

static sg_gpu *gpu_of(sg_call call)
{
    return call.graph->device->gpu;
}

static bool allows_tf32(sg_call call)
{
    return call.graph->device->tf32;
}

static const sg_library library = {sg_report, sg_report_bad_index, gpu_of, allows_tf32, sg_scratch};

/* The module lies beside the shared library, both in a build folder and after installation. A
 * statically linked program looks in the installation folder. The tests select the emulator with an
 * environment variable, which a setuid or setgid program ignores. */
static bool find_module(char path[PATH_SIZE])
{
    bool may_trust_environment = getuid() == geteuid() && getgid() == getegid();
    const char *named = may_trust_environment ? getenv("STEPGRAD_CUDA_MODULE") : NULL;
    if (named && named[0])
        return snprintf(path, PATH_SIZE, "%s", named) > 0;
    Dl_info info;
    const char *slash =
        dladdr(&library, &info) && info.dli_fname ? strrchr(info.dli_fname, '/') : NULL;
    if (slash && strncmp(slash, "/libstepgrad", 12) == 0)
        snprintf(path, PATH_SIZE, "%.*s/stepgrad/cuda.so", (int)(slash - info.dli_fname),
                 info.dli_fname);
    else
        snprintf(path, PATH_SIZE, "%s/stepgrad/cuda.so", LIBRARY_FOLDER);
    return HAVE_CUDA;
}

static void open_module(void)
{
    char path[PATH_SIZE];
    if (!find_module(path)) {
        snprintf(problem_text, sizeof problem_text,
                 "stepgrad was built without the CUDA toolkit: install it, and run configure again "
                 "(stepgrad.c has no GPU support)");
        return;
    }
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const sg_gpu_module *found = handle ? dlsym(handle, "sg_cuda_module") : NULL;
    sg_text problem;
    if (!found)
        snprintf(problem_text, sizeof problem_text, "%s: %s",
                 access(path, F_OK) == 0
                     ? "the CUDA module cannot be loaded, and may lack the toolkit's cuBLAS"
                     : "the CUDA module is missing",
                 dlerror());
    else if (strcmp(found->version, PACKAGE_VERSION) != 0)
        snprintf(problem_text, sizeof problem_text, "%s belongs to stepgrad %s, and this is %s",
                 path, found->version, PACKAGE_VERSION);
    else if ((gpu_count = found->start(&library, &problem)) == 0)
        snprintf(problem_text, sizeof problem_text, "%s", problem.text);
    else
        module = found;
}

const sg_gpu_module *sg_find_gpus(const char **problem)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_module);
    *problem = problem_text;
    return module;
}

int sg_gpu_count(void)
{
    const char *problem;
    return sg_find_gpus(&problem) ? gpu_count : 0;
}
