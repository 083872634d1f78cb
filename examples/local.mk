noinst_PROGRAMS = examples/neuron examples/xor examples/moons examples/fashion examples/cnn \
    examples/rnn examples/gpt

noinst_LTLIBRARIES += examples/libshared.la
examples_libshared_la_SOURCES = \
    examples/common.c \
    examples/common.h \
    examples/fashion_data.c \
    examples/fashion_data.h \
    examples/words.c \
    examples/words.h
example_libraries = examples/libshared.la lib/libstepgrad.la

examples_neuron_LDADD = lib/libstepgrad.la
examples_xor_LDADD = $(example_libraries)
examples_moons_LDADD = $(example_libraries)
examples_fashion_LDADD = $(example_libraries)
examples_cnn_LDADD = $(example_libraries)
examples_rnn_LDADD = $(example_libraries)
examples_gpt_LDADD = $(example_libraries)
