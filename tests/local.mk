# The unit tests mirror lib/. Each one is a program.
unit_tests = \
    tests/export/test_every_op \
    tests/export/test_files \
    tests/export/test_float_math \
    tests/export/test_networks \
    tests/graph/test_backward \
    tests/runtime/test_carry \
    tests/runtime/test_dropped \
    tests/runtime/test_errors \
    tests/runtime/test_footprint \
    tests/runtime/test_nodes \
    tests/runtime/test_replay \
    tests/scalar/test_activations \
    tests/scalar/test_values \
    tests/tensor/test_arrays \
    tests/tensor/test_casts \
    tests/tensor/test_custom \
    tests/tensor/test_edges \
    tests/tensor/test_large \
    tests/tensor/test_libraries \
    tests/tensor/test_losses \
    tests/tensor/test_products \
    tests/tensor/test_random \
    tests/tensor/test_random_graphs \
    tests/tensor/test_reductions \
    tests/tensor/test_reference \
    tests/tensor/test_refusals \
    tests/tensor/test_shapes \
    tests/nn/test_attention \
    tests/nn/test_batches \
    tests/nn/test_convolution \
    tests/nn/test_flat \
    tests/nn/test_layer_edges \
    tests/nn/test_layer_reference \
    tests/nn/test_layers \
    tests/nn/test_lstm_example \
    tests/nn/test_network_ops \
    tests/nn/test_networks \
    tests/nn/test_optimizers \
    tests/nn/test_sampling \
    tests/nn/test_training \
    tests/nn/test_vae_example \
    tests/table/test_csv \
    tests/io/test_damage \
    tests/io/test_idx \
    tests/io/test_limits \
    tests/io/test_npy \
    tests/io/test_params \
    tests/io/test_png \
    tests/io/test_safetensors \
    tests/io/test_saves \
    tests/io/test_weights \
    tests/debug/test_checks \
    tests/autodiff/test_derivatives \
    tests/autodiff/test_higher_order \
    tests/autodiff/test_modes \
    tests/autodiff/test_vectorize \
    tests/debug/test_gradcheck \
    tests/debug/test_learning \
    tests/debug/test_pictures \
    tests/plot/test_plots \
    tests/plot/test_progress \
    tests/debug/test_stepper \
    tests/debug/test_terminal \
    tests/debug/test_trace \
    tests/faults/test_arguments \
    tests/faults/test_threads \
    tests/learn/test_watch

# In each list the longest tests come first, so that the short ones fill the cores at the end.
script_tests = \
    tests/learn/solutions.sh \
    tests/problems/answers.sh \
    tests/problems/command.sh \
    tests/programs/examples.sh \
    tests/programs/cpp.sh \
    tests/programs/derivatives.sh \
    tests/programs/export.sh \
    tests/programs/microgpt.sh \
    tests/programs/lstm_and_vae.sh \
    tests/learn/workspace.sh \
    tests/learn/added.sh \
    tests/learn/export.sh \
    tests/gpu/missing.sh \
    tests/gpu/real_gpu.sh \
    tests/learn/words.sh \
    tests/programs/bounds.sh \
    tests/programs/explain.sh \
    tests/programs/gpt2.sh \
    tests/programs/headers.sh \
    tests/programs/memory_limit.sh \
    tests/programs/mpi.sh \
    tests/programs/resnet.sh \
    tests/programs/tables.sh tests/programs/train.sh

EXTRA_DIST += tests/programs/bounds.c tests/programs/cpp.cc tests/programs/product.c
EXTRA_DIST += tests/problems/answers.py

# make check-course
course_tests = \
    tests/learn/lessons_cuda.sh \
    tests/learn/lessons_1.sh \
    tests/learn/lessons_2.sh \
    tests/learn/lessons_3.sh \
    tests/learn/lessons_4.sh \
    tests/learn/lessons_5.sh \
    tests/learn/authors.sh \
    tests/learn/handout.sh \
    tests/learn/leaks.sh \
    tests/grade/class.sh \
    tests/grade/command.sh \
    tests/grade/functions.sh \
    tests/grade/machine.sh \
    tests/learn/finales.sh \
    tests/learn/export_all.sh \
    tests/learn/arrays.sh \
    tests/learn/own_graph.sh \
    tests/learn/edits.sh \
    tests/learn/faults.sh

# make check-emulation
emulation_tests = tests/gpu/emulated_1.sh tests/gpu/emulated_2.sh
if HAVE_EMULATION
emulation_programs = tests/gpu/emulated.so tests/gpu/buggy_kernel
endif

all_tests = $(emulation_tests) $(course_tests) $(script_tests) $(unit_tests)

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = $(SHELL)

# Tests run side by side, so an OpenMP thread that waits must not keep a core busy.
AM_TESTS_ENVIRONMENT = export top_srcdir='$(top_srcdir)' CC='$(CC)' CXX='$(CXX)' \
    OMP_WAIT_POLICY="$${OMP_WAIT_POLICY:-passive}";

# `make check` runs two jobs at a time, unless -j gives a number. Automake passes AM_MAKEFLAGS to
# each make that a rule starts. It is empty in every rule but check and check-am.
AM_MAKEFLAGS = $(flags_for_$(@:-am=))
flags_for_check = `case "$$MAKEFLAGS" in *-j*) ;; *) echo -j2 ;; esac`

# Each of these is `make check` with another list of tests. The course needs no test program.
# missing.sh has more cases once the emulator is built.
check-course: all
	@$(MAKE) check TESTS='$(course_tests)' TEST_SUITE_LOG=$@.log check_PROGRAMS= check_LTLIBRARIES=
check-emulation: all
	@$(MAKE) check TESTS='$(emulation_tests) tests/gpu/missing.sh' TEST_SUITE_LOG=$@.log \
	    check_PROGRAMS='$(emulation_programs) $(check_PROGRAMS)'
check-all: all
	@$(MAKE) check TESTS='$(all_tests)' check_PROGRAMS='$(emulation_programs) $(check_PROGRAMS)'
.PHONY: check-course check-emulation check-all

long_tests = $(course_tests) $(emulation_tests)
CLEANFILES += $(long_tests:.sh=.log) $(long_tests:.sh=.trs) check-course.log check-emulation.log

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

tests_tensor_test_libraries_CFLAGS = $(AM_CFLAGS) $(BLAS_CFLAGS)
tests_tensor_test_libraries_LDADD = $(tests_runtime_test_memory_LDADD)
tests_tensor_test_libraries_LDFLAGS = $(AM_LDFLAGS) $(OPENMP_CFLAGS)

tests_faults_test_arguments_SOURCES = \
    tests/faults/arguments.h \
    tests/faults/calls.c \
    tests/faults/calls.h \
    tests/faults/file_arguments.c \
    tests/faults/layer_arguments.c \
    tests/faults/network_arguments.c \
    tests/faults/test_arguments.c \
    tests/faults/tool_arguments.c

tests_io_test_damage_SOURCES = tests/io/test_damage.c tests/fuzz/targets.c tests/fuzz/targets.h
EXTRA_DIST += tests/fuzz/commands.c tests/fuzz/commands.h tests/fuzz/fuzzer.c tests/fuzz/run.sh \
    tests/coverage/run.sh tests/faults/races.sh

tests_io_test_png_CPPFLAGS = $(AM_CPPFLAGS) $(FORMAT_CFLAGS)
tests_io_test_png_LDADD = $(LDADD) $(LIBPNG_LIBS)
tests_autodiff_test_higher_order_LDADD = examples/libshared.la $(LDADD)
tests_nn_test_lstm_example_LDADD = examples/libshared.la $(LDADD)
tests_nn_test_vae_example_LDADD = examples/libshared.la $(LDADD)
tests_page_write_pages_LDADD = lib/libstepgrad.la

tests_libsupport_la_SOURCES = \
    tests/support/derivatives.c \
    tests/support/derivatives.h \
    tests/support/exported.c \
    tests/support/exported.h \
    tests/support/files.c \
    tests/support/files.h \
    tests/support/fits.c \
    tests/support/fits.h \
    tests/support/harness.c \
    tests/support/harness.h \
    tests/support/moons.c \
    tests/support/moons.h \
    tests/support/networks.c \
    tests/support/networks.h \
    tests/support/pytorch.h \
    tests/support/random_programs.c \
    tests/support/random_programs.h \
    tests/support/reference.c \
    tests/support/reference_ops.c \
    tests/support/reference.h \
    tests/support/rules.c \
    tests/support/rules.h \
    tests/support/scrambled.h \
    tests/support/terminal.c \
    tests/support/terminal.h

if HAVE_CHECK
check_LTLIBRARIES = tests/libsupport.la
check_PROGRAMS = $(unit_tests) tests/page/write_pages tests/gpu/test_cuda_graphs tests/gpu/test_gpu \
    tests/gpu/test_huge tests/gpu/test_launches tests/gpu/test_layers
TESTS = $(script_tests) $(unit_tests)
else
check-local:
	@echo "The tests need Check. Install it (Debian and Homebrew: check), and configure again." >&2
	@exit 1
endif

EXTRA_DIST += tests/graph/core_alone.c
EXTRA_DIST += $(script_tests) $(long_tests) tests/support/checks.sh tests/support/learn.sh \
    tests/support/class.sh tests/support/grade.sh tests/data \
    tests/reference tests/page/scenarios.js
