# Automake does not support CUDA, so the module has its own rules. It is built beside the shared
# library, which looks for it there. tests/gpu/local.mk builds the same sources for the emulator.
gpu_sources = \
    lib/gpu/map_float32.cu \
    lib/gpu/map_float64.cu \
    lib/gpu/affine.cu \
    lib/gpu/attention.cu \
    lib/gpu/convolve.cu \
    lib/gpu/copy.cu \
    lib/gpu/optimizer.cu \
    lib/gpu/jobs.cu \
    lib/gpu/lookup.cu \
    lib/gpu/matmul.cu \
    lib/gpu/module.cu \
    lib/gpu/normalize.cu \
    lib/gpu/reduce.cu \
    lib/gpu/select.cu \
    lib/gpu/softmax.cu \
    lib/gpu/transfer.cu \
    lib/gpu/windows.cu
gpu_headers = \
    lib/gpu/block.cuh \
    lib/gpu/convert.cuh \
    lib/gpu/gpu.cuh \
    lib/gpu/jobs.cuh \
    lib/gpu/map.cuh \
    lib/gpu/matmul.cuh \
    lib/gpu/reduce.cuh \
    lib/gpu/walk.cuh \
    lib/gpu/windows.cuh
gpu_depends_on = $(gpu_headers) config.h \
    lib/scalar/arithmetic.h lib/scalar/rules.h lib/stepgrad/array.h lib/array/array.h \
    lib/kernels/optimizer_rules.h lib/array/dtype.h lib/kernels/gpu_module.h lib/kernels/kernels.h \
    lib/kernels/indices.h lib/kernels/random.h lib/kernels/rules.h lib/array/shape.h
EXTRA_DIST += $(gpu_sources) $(gpu_headers)

cuda_objects = $(gpu_sources:.cu=.o)
cuda_module = lib/.libs/stepgrad/cuda.so
CLEANFILES += $(cuda_objects) $(cuda_module)

# As on the CPU, no multiplication is fused with an addition.
nvcc_flags = -std=c++17 -O2 --fmad=false $(CUDA_ARCH) $(SG_NVCC_WARNINGS) \
    -Xcompiler -fPIC,-fvisibility=hidden,-fno-exceptions $(NVCCFLAGS)

SUFFIXES = .cu .cc .emulated
.cu.o:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && '$(NVCC)' $(nvcc_flags) -I. -I$(top_srcdir)/lib -c $< -o $@

if HAVE_CUDA
$(cuda_objects): $(gpu_depends_on)
$(cuda_module): $(cuda_objects)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && '$(NVCC)' $(CUDA_ARCH) $(NVCCFLAGS) -shared -o $@ \
	    $(cuda_objects) -Xlinker --exclude-libs=ALL -lcublas -lcublasLt $(CUDA_RPATH)

moduledir = $(libdir)/stepgrad
module_DATA = $(cuda_module)
endif
