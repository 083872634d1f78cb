bin_PROGRAMS = cli/stepgrad
cli_stepgrad_LDADD = lib/libstepgrad.la
cli_stepgrad_SOURCES = \
    cli/commands.h \
    cli/explain.c \
    cli/info.c \
    cli/main.c \
    cli/parse.c \
    cli/parse.h
