#include "cuda.h"

#include <stdlib.h>
#include <string.h>

#include "../common/process.h"
#include "../common/programs.h"
#include "../common/screen.h"

/* The last flag leaves out the special functions of <cmath>, which take half of the compile
 * time. */
#define EMULATED_LANGUAGE                                                                   \
    "-std=gnu++17 -ffp-contract=off -fno-exceptions -fno-threadsafe-statics -Wall -Wextra " \
    "-Wno-unused-parameter -Wno-unused-function -Wno-sign-compare -Wno-unknown-pragmas "    \
    "-Wno-missing-field-initializers -Werror=return-type -Werror=vla -D_GLIBCXX_BITS_SPECFUN_H"

/* Without the extra option, clang does not report the read in x += y. */
#define INSTRUMENT "-gdwarf-4 -fsanitize=thread"
#define INSTRUMENT_IN_CLANG INSTRUMENT " -mllvm -tsan-instrument-read-before-write"

static outcome run_tool(words tool, const char *arguments)
{
    job j = {.seconds = 10, .output_megabytes = 1};
    add_words(&j.command, tool);
    add_words(&j.command, words_of(arguments));
    return run_job(j);
}

/* Returns an empty list if there is no C++ compiler. */
static words find_cxx(void)
{
    words compiler = chosen_tool("CXX", "c++ g++ clang++");
    return compiler.count > 0 && find_program(compiler.at[0]) ? compiler : (words){0};
}

const char *missing_cxx_advice(void)
{
    const char *chosen = getenv("CXX");
    if (find_cxx().count > 0)
        return NULL;
    return text("%s Install g++ or clang++, or set CXX to your compiler. On Debian and Ubuntu, "
                "run `sudo apt-get install g++`. You do not need a GPU, and the C lessons work "
                "without a C++ compiler.",
                chosen && *chosen ? text("CXX names %s, which was not found.", chosen)
                                  : "None was found.");
}

static cuda_tools emulator_tools(void)
{
    cuda_tools tools = {find_cxx(), .language = EMULATED_LANGUAGE, .linking = "-pthread -ldl"};
    tools.version =
        text("%s\n%s", joined(tools.compiler, " "), run_tool(tools.compiler, "--version").output);
    tools.instrumentation =
        strstr(tools.version, "clang version") ? INSTRUMENT_IN_CLANG : INSTRUMENT;
    if (succeeded(run_tool(tools.compiler, POISON_LOCALS " -E -x c++ /dev/null")))
        tools.instrumentation = text("%s %s", tools.instrumentation, POISON_LOCALS);
    return tools;
}

/* The emulator manages the stacks and the memory of kernels itself, and AddressSanitizer would
 * interfere with that. */
const builder *with_cuda(const builder *b, const lesson *l)
{
    if (!needs_cuda(l))
        return b;
    builder *changed = arena_alloc(sizeof *changed);
    *changed = *b;
    changed->safety_flags = "";
    changed->sanitizers = false;
    if (!b->cuda) {
        cuda_tools *tools = arena_alloc(sizeof *tools);
        *tools = emulator_tools();
        changed->cuda = tools;
    }
    return changed;
}

static const char *find_nvcc(void)
{
    const char *home = getenv("CUDA_HOME"), *found = find_program("nvcc");
    if (!found && home)
        found = find_program(path_in(home, "bin/nvcc"));
    return found ? found : find_program("/usr/local/cuda/bin/nvcc");
}

/* nvidia-smi comes with the driver. */
static bool has_gpu(void)
{
    const char *allowed = getenv("CUDA_VISIBLE_DEVICES");
    if ((allowed && (!allowed[0] || allowed[0] == '-')) || !find_program("nvidia-smi"))
        return false;
    outcome o = run_tool(words_of("nvidia-smi"), "-L");
    return succeeded(o) && starts_with(o.output, "GPU ");
}

/* With -rdc, a kernel may call a __device__ function of an earlier lesson. */
static const builder *nvcc_builder(const builder *b, const char *architecture, const char *gpus)
{
    const char *target = text("-rdc=true -arch=%s", architecture);
    cuda_tools *tools = arena_alloc(sizeof *tools);
    *tools = (cuda_tools){one_word(find_nvcc()), .language = text("-std=c++17 %s", target),
                          .linking = target, .instrumentation = ""};
    tools->version = text("%s\n%s", run_tool(tools->compiler, "--version").output, gpus);
    builder *changed = arena_alloc(sizeof *changed);
    *changed = *b;
    changed->cuda = tools;
    changed->uses_gpu = true;
    return changed;
}

const builder *gpu_builder(const builder *b)
{
    if (!find_nvcc() || !has_gpu())
        return NULL;
    return nvcc_builder(b, "native", run_tool(words_of("nvidia-smi"), "-L").output);
}

bool explain_unusable_gpu(const builder *gpu)
{
    const char *scratch = make_scratch_folder(gpu->cache);
    write_text(path_in(scratch, "empty.cu"),
               "#include <stdio.h>\n"
               "__global__ void empty() {}\n"
               "int main() {\n"
               "    empty<<<1, 1>>>();\n"
               "    cudaError_t status = cudaGetLastError();\n"
               "    if (status == cudaSuccess) status = cudaDeviceSynchronize();\n"
               "    puts(cudaGetErrorString(status));\n"
               "    return status != cudaSuccess;\n"
               "}\n");
    job j = {one_word(find_nvcc()), .folder = scratch, .seconds = 60, .output_megabytes = 1};
    add_words(&j.command, words_of("-arch=native empty.cu -o empty"));
    outcome o = run_job(j);
    j.command = one_word(path_in(scratch, "empty"));
    if (succeeded(o))
        o = run_job(j);
    remove_folder(scratch);
    if (succeeded(o) || interrupted())
        return false;
    print_wrapped(stdout, PLAIN, "",
                  text("Your code is not the cause: even an empty kernel fails on this GPU, with "
                       "the message \"%.*s\". "
                       "The GPU, its driver and nvcc may not fit together. To use only the "
                       "emulator, set CUDA_VISIBLE_DEVICES=-1.",
                       (int)strcspn(o.output, "\n"), o.output));
    return true;
}

static program build_only(const builder *b, source exercise)
{
    const char *scratch = make_scratch_folder(b->cache);
    job check;
    program p = build_check(b, exercise, CHECKING, scratch, &check);
    remove_folder(scratch);
    return p;
}

/* An nvcc that cannot build the starter code either is broken, and says nothing about the code.
 * sm_75 is the oldest architecture that CUDA 13 supports. */
verdict confirm_with_nvcc(const builder *b, const lesson *l, const char *code, verdict emulated)
{
    if (emulated.result != PASSED || !needs_cuda(l) || !find_nvcc())
        return emulated;
    b = nvcc_builder(b, "sm_75", "");
    program p = build_only(b, (source){l, exercise_of(l), code, true});
    if (p.path || !strstr(p.messages, "error") ||
        !build_only(b, lesson_source(l, with_ending(l, "exercise"))).path)
        return emulated;
    return (verdict){
        BUILD_FAILED,
        text("%s passes in the emulator, but nvcc does not compile it", exercise_of(l)),
        "The emulator uses a C++ compiler, which allows more than CUDA does. A kernel can use only "
        "functions and global variables that are marked __device__, and the host cannot use those.",
        .compiler_messages = p.messages};
}

const char *where_kernels_run(const builder *b)
{
    if (b->uses_gpu)
        return "The kernels run on your GPU, compiled by nvcc.";
    return "The kernels run on the CPU, in the CUDA emulator.";
}

/* Joins the emulator into one file, so that the C++ headers are parsed only once. fibers.cc must
 * come first, because it sets macros for the system headers. */
source emulator_source(const course *c)
{
    words parts =
        words_of("fibers device memory streams threads access_checks hooks dialect faults");
    const char *code = "";
    for (int i = 0; i < parts.count; i++)
        code = text("%s#line 1 \"%s.cc\"\n%s", code, parts.at[i],
                    must_read(text("%s/%s.cc", c->emulator, parts.at[i])));
    return (source){NULL, path_in(c->emulator, "emulator.cc"), code, true};
}
