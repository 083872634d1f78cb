# The module once more, from the same sources, compiled as C++ on top of the emulation of CUDA.
emulation = tools/cuda-emulator
emulation_sources = \
    $(emulation)/cublas.cc \
    $(emulation)/device.cc \
    $(emulation)/fibers.cc \
    $(emulation)/graphs.cc \
    $(emulation)/memory.cc \
    $(emulation)/streams.cc \
    $(emulation)/threads.cc
emulation_headers = $(emulation)/counts.h $(emulation)/cublas_v2.h $(emulation)/cuda_runtime.h \
    $(emulation)/fibers.h $(emulation)/inside.h
emulated_objects = $(gpu_sources:.cu=.emulated) $(emulation_sources:.cc=.emulated)
CLEANFILES += $(emulated_objects) tests/gpu/emulated.so tests/gpu/buggy_kernel.emulated tests/gpu/buggy_kernel

# A load from an address that a card would refuse stops the test here too.
emulate = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(CXX) -std=c++17 -fPIC -fvisibility=hidden \
    -ffp-contract=off -fsanitize=alignment -fsanitize-undefined-trap-on-error $(SG_CXX_WARNINGS) \
    $(CXXFLAGS) -I. -I$(top_srcdir)/lib -I$(top_srcdir)/$(emulation) -x c++ -c
.cu.emulated:
	$(emulate) $< -o $@
.cc.emulated:
	$(emulate) $< -o $@

if HAVE_EMULATION
check_DATA = tests/gpu/emulated.so tests/gpu/buggy_kernel
tests/gpu/buggy_kernel: tests/gpu/buggy_kernel.emulated $(emulation_sources:.cc=.emulated)
	$(AM_V_GEN)$(CXX) $(CXXFLAGS) -o $@ tests/gpu/buggy_kernel.emulated $(emulation_sources:.cc=.emulated)
$(emulated_objects) tests/gpu/buggy_kernel.emulated: $(gpu_depends_on) $(emulation_headers)
tests/gpu/emulated.so: $(emulated_objects)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(CXX) $(CXXFLAGS) -shared -o $@ $(emulated_objects)
endif

EXTRA_DIST += tests/gpu/suite.sh tests/gpu/full.sh tests/gpu/buggy_kernel.cu tests/gpu/support.h
check-gpu: all
	@$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS)
	@top_srcdir='$(top_srcdir)' NVCC='$(NVCC)' $(SHELL) '$(top_srcdir)/tests/gpu/full.sh'

.PHONY: check-gpu
