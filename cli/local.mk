bin_PROGRAMS = cli/stepgrad
cli_stepgrad_LDADD = lib/libstepgrad.la
cli_stepgrad_SOURCES = \
    cli/commands.h \
    cli/explain.c \
    cli/functions.c \
    cli/functions.h \
    cli/info.c \
    cli/literal.c \
    cli/literal.h \
    cli/main.c \
    cli/parse.c \
    cli/parse.h \
    cli/results.c \
    cli/results.h \
    cli/scope.c \
    cli/scope.h \
    cli/tokens.c \
    cli/tokens.h
