include_HEADERS = lib/stepgrad.h
pkginclude_HEADERS = \
    lib/stepgrad/array.h \
    lib/stepgrad/dispatch.h \
    lib/stepgrad/graph.h \
    lib/stepgrad/inspect.h \
    lib/stepgrad/io.h \
    lib/stepgrad/linkage.h \
    lib/stepgrad/nn.h \
    lib/stepgrad/short_names.h \
    lib/stepgrad/tensor.h \
    lib/stepgrad/value.h

# The code is gathered in an archive first, which a test can link with its own malloc.
noinst_LTLIBRARIES = lib/libparts.la
lib_libparts_la_CPPFLAGS = -I$(top_srcdir)/lib
lib_libparts_la_CFLAGS = $(SG_CFLAGS) $(SG_WARNINGS) $(SG_LIB_CFLAGS) $(OPENMP_CFLAGS) $(BLAS_CFLAGS)
lib_libparts_la_LIBADD = $(BLAS_LIBS) $(ZLIB_LIBS) $(MVEC_LIBS)
lib_libparts_la_SHORTNAME = sg
lib_libparts_la_SOURCES = \
    lib/no_site.c \
    lib/stepgrad.c \
    lib/graph/arena.c \
    lib/graph/arena.h \
    lib/graph/error.c \
    lib/graph/error.h \
    lib/graph/graph.c \
    lib/graph/graph.h \
    lib/graph/leaf.c \
    lib/graph/node.c \
    lib/graph/visit.c \
    lib/graph/walk.c \
    lib/scalar/elementwise.c \
    lib/scalar/rule_math.h \
    lib/scalar/rules.h \
    lib/scalar/sums.c \
    lib/scalar/value.c \
    lib/scalar/value.h \
    lib/tensor/array.c \
    lib/tensor/array.h \
    lib/tensor/compute.c \
    lib/tensor/compute.h \
    lib/tensor/device.c \
    lib/tensor/device.h \
    lib/tensor/digits.c \
    lib/tensor/digits.h \
    lib/tensor/dtype.c \
    lib/tensor/dtype.h \
    lib/tensor/grad.c \
    lib/tensor/kernels.h \
    lib/tensor/leaves.c \
    lib/tensor/print.c \
    lib/tensor/random.c \
    lib/tensor/random.h \
    lib/tensor/rules.h \
    lib/tensor/shape.c \
    lib/tensor/shape.h \
    lib/tensor/tensor.c \
    lib/tensor/tensor.h \
    lib/tensor/text.c \
    lib/tensor/text.h \
    lib/tensor/view.c \
    lib/tensor/ops/bridge.c \
    lib/tensor/ops/cast.c \
    lib/tensor/ops/elementwise.c \
    lib/tensor/ops/losses.c \
    lib/tensor/ops/matmul.c \
    lib/tensor/ops/reduce.c \
    lib/tensor/ops/select.c \
    lib/tensor/ops/softmax.c \
    lib/tensor/ops/views.c \
    lib/tensor/cpu/blas.c \
    lib/tensor/cpu/blas.h \
    lib/tensor/cpu/convert.c \
    lib/tensor/cpu/copy.c \
    lib/tensor/cpu/cpu.h \
    lib/tensor/cpu/float32.c \
    lib/tensor/cpu/float64.c \
    lib/tensor/cpu/kernels.c \
    lib/tensor/cpu/loops.h \
    lib/tensor/cpu/matmul.c \
    lib/tensor/cpu/parallel.c \
    lib/tensor/cpu/select.c \
    lib/tensor/cpu/stream.c \
    lib/tensor/cpu/stream.h \
    lib/tensor/cpu/loops/all.h \
    lib/tensor/cpu/loops/descend.h \
    lib/tensor/cpu/loops/map.h \
    lib/tensor/cpu/loops/multiply.h \
    lib/tensor/cpu/loops/reduce.h \
    lib/tensor/cpu/loops/row.h \
    lib/tensor/cpu/loops/softmax.h \
    lib/nn/accuracy.c \
    lib/nn/batches.c \
    lib/nn/init.c \
    lib/nn/layer.c \
    lib/nn/optimizer.c \
    lib/io/idx.c \
    lib/io/reader.c \
    lib/io/reader.h \
    lib/inspect/progress.c \
    lib/inspect/trace.c

lib_LTLIBRARIES = lib/libstepgrad.la
lib_libstepgrad_la_SOURCES =
lib_libstepgrad_la_LIBADD = lib/libparts.la
lib_libstepgrad_la_LDFLAGS = -version-info 0:0:0 -no-undefined $(OPENMP_CFLAGS)
