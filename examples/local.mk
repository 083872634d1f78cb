noinst_PROGRAMS = examples/neuron examples/xor examples/moons examples/fashion examples/cnn \
    examples/rnn examples/lstm examples/vae examples/gpt examples/resnet examples/burgers \
    examples/curve_fit examples/cortex_m4/train examples/microgpt/microgpt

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
examples_lstm_LDADD = $(example_libraries)
examples_vae_LDADD = $(example_libraries)
examples_gpt_LDADD = $(example_libraries)
examples_burgers_LDADD = $(example_libraries)
examples_curve_fit_LDADD = lib/libstepgrad.la
examples_cortex_m4_train_SOURCES = examples/cortex_m4/signal.h examples/cortex_m4/train.c
examples_cortex_m4_train_LDADD = lib/libstepgrad.la
EXTRA_DIST += examples/cortex_m4/firmware.c examples/cortex_m4/run.sh
examples_microgpt_microgpt_SOURCES = \
    examples/microgpt/main.c \
    examples/microgpt/microgpt.h \
    examples/microgpt/tensors.c \
    examples/microgpt/values.c
examples_microgpt_microgpt_LDADD = lib/libstepgrad.la
examples_resnet_LDADD = lib/libstepgrad.la

if HAVE_MPI
noinst_PROGRAMS += examples/fashion_mpi
endif
examples_fashion_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
examples_fashion_mpi_LDADD = $(example_libraries) $(MPI_LIBS)

if HAVE_JANSSON
if HAVE_PCRE2
noinst_PROGRAMS += examples/gpt2/gpt2
endif
endif
examples_gpt2_gpt2_SOURCES = \
    examples/gpt2/files.c \
    examples/gpt2/files.h \
    examples/gpt2/folder.c \
    examples/gpt2/folder.h \
    examples/gpt2/main.c \
    examples/gpt2/model.c \
    examples/gpt2/model.h \
    examples/gpt2/options.c \
    examples/gpt2/options.h \
    examples/gpt2/tokenizer.c \
    examples/gpt2/tokenizer.h
examples_gpt2_gpt2_CFLAGS = $(AM_CFLAGS) $(FORMAT_CFLAGS) $(PCRE2_CFLAGS)
examples_gpt2_gpt2_LDADD = lib/libstepgrad.la $(JANSSON_LIBS) $(PCRE2_LIBS)
