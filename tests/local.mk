# The unit tests mirror lib/. Each is one file, and one program.
unit_tests = \
    tests/graph/test_backward \
    tests/runtime/test_errors \
    tests/runtime/test_nodes \
    tests/runtime/test_replay \
    tests/scalar/test_values \
    tests/tensor/test_arrays \
    tests/tensor/test_casts \
    tests/tensor/test_custom \
    tests/tensor/test_edges \
    tests/tensor/test_large \
    tests/tensor/test_products \
    tests/tensor/test_random \
    tests/tensor/test_random_graphs \
    tests/tensor/test_reference \
    tests/tensor/test_refusals \
    tests/nn/test_batches \
    tests/nn/test_layers \
    tests/nn/test_network_ops \
    tests/nn/test_networks \
    tests/nn/test_optimizers \
    tests/nn/test_training \
    tests/table/test_csv \
    tests/io/test_damage \
    tests/io/test_idx \
    tests/io/test_limits \
    tests/io/test_npy \
    tests/io/test_params \
    tests/io/test_safetensors \
    tests/debug/test_checks \
    tests/autodiff/test_derivatives \
    tests/debug/test_gradcheck \
    tests/debug/test_pictures \
    tests/plot/test_plots \
    tests/plot/test_progress \
    tests/debug/test_stepper \
    tests/debug/test_terminal \
    tests/debug/test_trace \
    tests/faults/test_arguments \
    tests/faults/test_threads \
    tests/learn/test_watch

script_tests = \
    tests/learn/lessons_cuda.sh \
    tests/learn/lessons_1.sh \
    tests/learn/lessons_2.sh \
    tests/learn/lessons_3.sh \
    tests/grade/class.sh \
    tests/grade/command.sh \
    tests/learn/authors.sh \
    tests/learn/faults.sh \
    tests/learn/words.sh \
    tests/learn/workspace.sh \
    tests/gpu/emulated_1.sh \
    tests/gpu/emulated_2.sh \
    tests/gpu/missing.sh \
    tests/gpu/real_gpu.sh \
    tests/programs/examples.sh \
    tests/programs/explain.sh \
    tests/programs/headers.sh \
    tests/programs/train.sh
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = export top_srcdir='$(top_srcdir)' CC='$(CC)' CXX='$(CXX)';

# `make check` does two things at a time, unless a -j says otherwise. Automake gives AM_MAKEFLAGS
# to each make that a rule starts, and only the rule check-am finds anything in it.
AM_MAKEFLAGS = $(flags_for_$(@:-am=))
flags_for_check = `case "$$MAKEFLAGS" in *-j*) ;; *) echo -j2 ;; esac`

if HAVE_WRAP
unit_tests += tests/runtime/test_memory tests/faults/test_shortage
endif
tests_runtime_test_memory_LDADD = tests/libsupport.la lib/libparts.la $(CHECK_LIBS)
tests_runtime_test_memory_LDFLAGS = $(AM_LDFLAGS) $(OPENMP_CFLAGS) \
    -Wl,--wrap=malloc -Wl,--wrap=calloc -Wl,--wrap=realloc -Wl,--wrap=aligned_alloc
tests_faults_test_shortage_LDADD = $(tests_runtime_test_memory_LDADD)
tests_faults_test_shortage_LDFLAGS = $(AM_LDFLAGS) $(OPENMP_CFLAGS) -Wl,--wrap=sg_arena_next_block
tests_faults_test_shortage_SOURCES = \
    tests/faults/allocator.c \
    tests/faults/allocator.h \
    tests/faults/arenas.c \
    tests/faults/file_jobs.c \
    tests/faults/step_jobs.c \
    tests/faults/test_shortage.c \
    tests/faults/tool_jobs.c \
    tests/faults/trials.h

tests_tensor_test_products_LDADD = $(tests_runtime_test_memory_LDADD)
tests_tensor_test_products_LDFLAGS = $(AM_LDFLAGS) $(OPENMP_CFLAGS)

tests_faults_test_arguments_SOURCES = \
    tests/faults/arguments.h \
    tests/faults/calls.c \
    tests/faults/calls.h \
    tests/faults/file_arguments.c \
    tests/faults/network_arguments.c \
    tests/faults/test_arguments.c \
    tests/faults/tool_arguments.c

tests_io_test_damage_SOURCES = tests/io/test_damage.c tests/fuzz/targets.c tests/fuzz/targets.h
EXTRA_DIST += tests/fuzz/commands.c tests/fuzz/commands.h tests/fuzz/fuzzer.c tests/fuzz/run.sh \
    tests/coverage/run.sh tests/faults/races.sh

tests_page_write_pages_LDADD = lib/libstepgrad.la

tests_libsupport_la_SOURCES = \
    tests/support/files.c \
    tests/support/files.h \
    tests/support/harness.c \
    tests/support/harness.h \
    tests/support/moons.c \
    tests/support/moons.h \
    tests/support/networks.c \
    tests/support/networks.h \
    tests/support/reference.c \
    tests/support/reference.h \
    tests/support/rules.c \
    tests/support/rules.h \
    tests/support/terminal.c \
    tests/support/terminal.h

if HAVE_CHECK
check_LTLIBRARIES = tests/libsupport.la
check_PROGRAMS = $(unit_tests) tests/page/write_pages tests/gpu/test_cuda_graphs tests/gpu/test_gpu \
    tests/gpu/test_huge
TESTS = $(script_tests) $(unit_tests)
else
check-local:
	@echo "The tests need Check. Install it (Debian and Homebrew: check), and configure again." >&2
	@exit 1
endif

EXTRA_DIST += $(script_tests) tests/support/checks.sh tests/support/learn.sh tests/data \
    tests/support/class.sh \
    tests/reference tests/page/scenarios.js
