#include "cuda.h"

#include <stdlib.h>
#include <string.h>

#include "../common/process.h"
#include "../common/programs.h"

/* The last flag leaves out Bessel functions and the like, which are half of the time to compile. */
#define EMULATED_LANGUAGE                                                                   \
    "-std=gnu++17 -ffp-contract=off -fno-exceptions -fno-threadsafe-statics -Wall -Wextra " \
    "-Wno-unused-parameter -Wno-unused-function -Wno-sign-compare -Wno-unknown-pragmas "    \
    "-Wno-missing-field-initializers -Werror=return-type -Werror=vla -D_GLIBCXX_BITS_SPECFUN_H"

/* Without the second part, clang keeps quiet about the read in x += y. */
#define WATCH "-gdwarf-4 -fsanitize=thread"
#define WATCH_IN_CLANG WATCH " -mllvm -tsan-instrument-read-before-write"

static outcome ask(words tool, const char *question)
{
    job j = {.seconds = 10, .output_megabytes = 1};
    add_words(&j.command, tool);
    add_words(&j.command, words_of(question));
    return run_job(j);
}

/* It has no words if there is none. */
static words find_cxx(void)
{
    words compiler = chosen_tool("CXX", "c++ g++ clang++");
    return compiler.count > 0 && find_program(compiler.at[0]) ? compiler : (words){0};
}

const char *cuda_obstacle(void)
{
    const char *chosen = getenv("CXX");
    if (find_cxx().count > 0)
        return NULL;
    return text("%s Install g++ or clang++, or name yours in CXX. No card is needed, and the "
                "lessons in C work without it.",
                chosen && *chosen ? text("CXX names %s, which was not found.", chosen)
                                  : "None was found.");
}

static cuda_tools emulation_tools(void)
{
    cuda_tools tools = {find_cxx(), .language = EMULATED_LANGUAGE, .linking = "-pthread -ldl"};
    tools.version =
        text("%s\n%s", joined(tools.compiler, " "), ask(tools.compiler, "--version").output);
    tools.watching = strstr(tools.version, "clang version") ? WATCH_IN_CLANG : WATCH;
    if (succeeded(ask(tools.compiler, GARBAGE " -E -x c++ /dev/null")))
        tools.watching = text("%s %s", tools.watching, GARBAGE);
    return tools;
}

/* A kernel's stack and memory are the emulation's, where AddressSanitizer would be in the way. */
const builder *with_cuda(const builder *b, const lesson *l)
{
    if (!needs_cuda(l))
        return b;
    builder *changed = take(sizeof *changed);
    *changed = *b;
    changed->guards = "";
    changed->sanitizers = false;
    if (!b->cuda) {
        cuda_tools *tools = take(sizeof *tools);
        *tools = emulation_tools();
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
static bool has_card(void)
{
    const char *allowed = getenv("CUDA_VISIBLE_DEVICES");
    if ((allowed && (!allowed[0] || allowed[0] == '-')) || !find_program("nvidia-smi"))
        return false;
    outcome o = ask(words_of("nvidia-smi"), "-L");
    return succeeded(o) && starts_with(o.output, "GPU ");
}

/* With -rdc, a kernel may call a __device__ function of an earlier lesson. */
const builder *on_card(const builder *b)
{
    if (!find_nvcc() || !has_card())
        return NULL;
    cuda_tools *tools = take(sizeof *tools);
    *tools = (cuda_tools){one_word(find_nvcc()), .language = "-std=c++17 -rdc=true -arch=native",
                          .linking = "-rdc=true -arch=native", .watching = ""};
    tools->version = text("%s\n%s", ask(tools->compiler, "--version").output,
                          ask(words_of("nvidia-smi"), "-L").output);
    builder *changed = take(sizeof *changed);
    *changed = *b;
    changed->cuda = tools;
    changed->uses_card = true;
    return changed;
}

const char *where_kernels_run(const builder *b)
{
    if (b->uses_card)
        return "The kernels run on your card, built by nvcc.";
    return "The kernels run on the CPU, under an emulation of CUDA.";
}

/* As one file, so that the C++ library's headers are read once. fibers.cc must come first. */
source emulation_source(const course *c)
{
    words parts = words_of("fibers device memory streams threads watch hooks dialect faults");
    const char *code = "";
    for (int i = 0; i < parts.count; i++)
        code = text("%s#line 1 \"%s.cc\"\n%s", code, parts.at[i],
                    must_read(text("%s/%s.cc", c->emulator, parts.at[i])));
    return (source){NULL, path_in(c->emulator, "emulator.cc"), code, true};
}
