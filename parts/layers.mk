# Tests, examples and pages
noinst_PROGRAMS += examples/lstm examples/vae
examples_lstm_LDADD = $(example_libraries)
examples_vae_LDADD = $(example_libraries)

unit_tests += \
    tests/nn/test_layer_edges \
    tests/nn/test_layer_reference \
    tests/nn/test_lstm_example \
    tests/nn/test_vae_example
tests_nn_test_lstm_example_LDADD = examples/libshared.la $(LDADD)
tests_nn_test_vae_example_LDADD = examples/libshared.la $(LDADD)
script_tests += tests/programs/lstm_and_vae.sh
EXTRA_DIST += tests/support/pytorch.h
