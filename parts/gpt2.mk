# Tests, examples and pages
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

script_tests += tests/programs/gpt2.sh
nobase_dist_doc_DATA += docs/pretrained.md
