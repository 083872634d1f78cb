# The GPU module, built again from the same sources as C++, with the CUDA emulator.
emulator = tools/cuda-emulator
emulator_sources = \
    $(emulator)/cublas.cc \
    $(emulator)/device.cc \
    $(emulator)/fibers.cc \
    $(emulator)/graphs.cc \
    $(emulator)/memory.cc \
    $(emulator)/streams.cc \
    $(emulator)/threads.cc
emulator_headers = $(emulator)/counts.h $(emulator)/cublas_v2.h $(emulator)/cuda_runtime.h \
    $(emulator)/emulator_internal.h $(emulator)/fibers.h
emulated_objects = $(gpu_sources:.cu=.emulated) $(emulator_sources:.cc=.emulated)
CLEANFILES += $(emulated_objects) tests/gpu/emulated.so \
    tests/gpu/buggy_kernel.emulated tests/gpu/buggy_kernel

# A misaligned load fails on a GPU, so it stops the test here too.
emulate = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(CXX) -std=c++17 -fPIC -fvisibility=hidden \
    -ffp-contract=off -fsanitize=alignment -fsanitize-undefined-trap-on-error $(SG_CXX_WARNINGS) \
    $(CXXFLAGS) -I. -I$(top_srcdir)/lib -I$(top_srcdir)/$(emulator) -x c++ -c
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

EXTRA_DIST += tests/gpu/suite.sh tests/gpu/full.sh tests/gpu/buggy_kernel.cu tests/gpu/support.h
check-gpu: all
	@$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS)
	@top_srcdir='$(top_srcdir)' NVCC='$(NVCC)' $(SHELL) '$(top_srcdir)/tests/gpu/full.sh'

.PHONY: check-gpu
