include_HEADERS = lib/stepgrad.h lib/stepgrad.hpp
pkginclude_HEADERS = \
    lib/stepgrad/array.h \
    lib/stepgrad/bounds.h \
    lib/stepgrad/convolution.h \
    lib/stepgrad/custom.h \
    lib/stepgrad/derivatives.h \
    lib/stepgrad/dispatch.h \
    lib/stepgrad/dispatch.hpp \
    lib/stepgrad/elementwise.h \
    lib/stepgrad/export.h \
    lib/stepgrad/flat.h \
    lib/stepgrad/graph.h \
    lib/stepgrad/handles.hpp \
    lib/stepgrad/inspect.h \
    lib/stepgrad/io.h \
    lib/stepgrad/linkage.h \
    lib/stepgrad/nn.h \
    lib/stepgrad/node.h \
    lib/stepgrad/plot.h \
    lib/stepgrad/short_names.h \
    lib/stepgrad/tensor.h \
    lib/stepgrad/value.h \
    lib/stepgrad/vectorize.h

# The code is gathered in an archive first, which a test can link with its own malloc.
noinst_LTLIBRARIES = lib/libparts.la
lib_libparts_la_CPPFLAGS = -I$(top_srcdir)/lib -DLIBRARY_FOLDER='"$(libdir)"'
lib_libparts_la_CFLAGS = $(SG_CFLAGS) $(SG_WARNINGS) $(SG_LIB_CFLAGS) $(OPENMP_CFLAGS) $(BLAS_CFLAGS)
lib_libparts_la_LIBADD = $(BLAS_LIBS) $(ZLIB_LIBS) $(MVEC_LIBS)
lib_libparts_la_CPPFLAGS += $(FORMAT_CFLAGS)
lib_libparts_la_LIBADD += $(LIBZIP_LIBS) $(JANSSON_LIBS) $(LIBCSV_LIBS) $(LIBPNG_LIBS)
lib_libparts_la_SHORTNAME = sg
lib_libparts_la_SOURCES = \
    lib/bounds.c \
    lib/info.c \
    lib/no_site.c \
    lib/stepgrad.c

include lib/base/local.mk
include lib/graph/local.mk
include lib/scalar/local.mk
include lib/runtime/local.mk
include lib/array/local.mk
include lib/kernels/local.mk
include lib/tensor/local.mk
include lib/autodiff/local.mk
include lib/vectorize/local.mk
include lib/nn/local.mk
include lib/io/local.mk
include lib/export/local.mk
include lib/table/local.mk
include lib/debug/local.mk
include lib/plot/local.mk

# install.mk installs it, and docs/building.md says when its version changes.
lib_libstepgrad_la_SOURCES =
lib_libstepgrad_la_LIBADD = lib/libparts.la
lib_libstepgrad_la_LDFLAGS = -version-info 0:0:0 -no-undefined $(OPENMP_CFLAGS)
lib_libstepgrad_la_LIBTOOLFLAGS =
