# Tests, examples and pages
unit_tests += tests/io/test_png tests/io/test_weights tests/nn/test_flat
tests_io_test_png_CPPFLAGS = $(AM_CPPFLAGS) $(FORMAT_CFLAGS)
tests_io_test_png_LDADD = $(LDADD) $(LIBPNG_LIBS)
script_tests += tests/programs/mpi.sh
nobase_dist_doc_DATA += docs/flat.md

if HAVE_MPI
noinst_PROGRAMS += examples/fashion_mpi
endif
examples_fashion_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
examples_fashion_mpi_LDADD = $(example_libraries) $(MPI_LIBS)
