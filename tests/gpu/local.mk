# The GPU module, built again from the same sources as C++, with the CUDA emulator.
emulator = tools/cuda-emulator
emulator_sources = \
    $(emulator)/cublas.cc \
    $(emulator)/cublasLt.cc \
    $(emulator)/device.cc \
    $(emulator)/fibers.cc \
    $(emulator)/graphs.cc \
    $(emulator)/memory.cc \
    $(emulator)/streams.cc \
    $(emulator)/threads.cc
emulator_headers = $(emulator)/counts.h $(emulator)/cublas_v2.h $(emulator)/cuda_runtime.h \
    $(emulator)/cublasLt.h $(emulator)/emulator_internal.h $(emulator)/fibers.h
emulated_objects = $(gpu_sources:.cu=.emulated) $(emulator_sources:.cc=.emulated)
CLEANFILES += $(emulated_objects) tests/gpu/emulated.so \
    tests/gpu/buggy_kernel.emulated tests/gpu/buggy_kernel

# A misaligned load fails on a GPU, so it stops the test here too. With a low limit for 32-bit
# indices, the tests also reach the code for 64-bit ones.
emulate = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(CXX) -std=c++17 -fPIC -fvisibility=hidden \
    -ffp-contract=off -fsanitize=alignment -fsanitize-undefined-trap-on-error $(SG_CXX_WARNINGS) \
    $(CXXFLAGS) -DMOST_IN_32_BITS=2000 -I. -I$(top_srcdir)/lib -I$(top_srcdir)/$(emulator) -x c++ -c
.cu.emulated:
	$(emulate) $< -o $@
.cc.emulated:
	$(emulate) $< -o $@

if HAVE_EMULATION
tests/gpu/buggy_kernel: tests/gpu/buggy_kernel.emulated $(emulator_sources:.cc=.emulated)
	$(AM_V_GEN)$(CXX) $(CXXFLAGS) -o $@ tests/gpu/buggy_kernel.emulated \
	    $(emulator_sources:.cc=.emulated)
$(emulated_objects) tests/gpu/buggy_kernel.emulated: $(gpu_depends_on) $(emulator_headers)
tests/gpu/emulated.so: $(emulated_objects)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CXX) $(CXXFLAGS) -shared -o $@ $(emulated_objects)
endif

tests_gpu_test_launches_SOURCES = tests/gpu/test_launches.c bench/trainer.c
tests_gpu_test_launches_CFLAGS = $(AM_CFLAGS)

EXTRA_DIST += tests/gpu/suite.sh tests/gpu/full.sh tests/gpu/buggy_kernel.cu tests/gpu/support.h
check-gpu: all
	@$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS)
	@top_srcdir='$(top_srcdir)' NVCC='$(NVCC)' $(SHELL) '$(top_srcdir)/tests/gpu/full.sh'

# suite.sh lists the tests. test_memory is left out, because it looks for the module in the build folder.
EXTRA_DIST += tools/gpu-kit/pack.sh tools/gpu-kit/run
CLEANFILES += stepgrad-gpu-kit.tar.gz
gpu-kit: all
	@test -f $(cuda_module) && test -n '$(check_PROGRAMS)' && test -d cli/.libs || { \
	    echo "The GPU kit needs CUDA, the Check library and a shared libstepgrad: see docs/gpu.md." >&2; exit 1; }
	@. '$(top_srcdir)/tests/gpu/suite.sh' && \
	    programs=`printf 'tests/%s\n' $$short_tests $$long_tests debug/test_gradcheck gpu/test_huge | grep -v test_memory` && \
	    set -- $$programs bench/steps bench/losses bench/streams examples/fashion cli/stepgrad && \
	    $(MAKE) $(AM_MAKEFLAGS) "$$@" && \
	    $(SHELL) '$(top_srcdir)/tools/gpu-kit/pack.sh' '$(top_srcdir)' "$(PACKAGE_STRING), $(CUDA_SUMMARY)" "$$@"

.PHONY: check-gpu gpu-kit
