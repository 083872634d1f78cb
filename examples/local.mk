noinst_PROGRAMS = examples/neuron examples/moons examples/fashion

examples_neuron_LDADD = lib/libstepgrad.la
examples_moons_LDADD = lib/libstepgrad.la
examples_fashion_LDADD = lib/libstepgrad.la
examples_fashion_SOURCES = examples/fashion.c examples/fashion_data.c examples/fashion_data.h
