cli_stepgrad_CPPFLAGS = -I$(top_srcdir)/lib -DINSTALLED_LESSONS='"$(pkgdatadir)/tutorials"'
cli_stepgrad_CPPFLAGS += -DINSTALLED_HEADERS='"$(includedir)"' -DLIBRARY_FOLDER='"$(libdir)"' \
    -DLIBRARY_COMPILER='"$(CC)"' \
    -DLIBRARY_NEEDS='"$(LDFLAGS) $(lib_libparts_la_LIBADD) $(OPENMP_CFLAGS) $(LIBS)"'
cli_stepgrad_SHORTNAME = sg
cli_stepgrad_SOURCES += \
    cli/learn/actions.c \
    cli/learn/actions.h \
    cli/learn/build.c \
    cli/learn/build.h \
    cli/learn/course.c \
    cli/learn/course.h \
    cli/learn/crash.c \
    cli/learn/crash.h \
    cli/learn/cuda.c \
    cli/learn/cuda.h \
    cli/learn/demo.c \
    cli/learn/demo.h \
    cli/learn/fairness.c \
    cli/learn/fairness.h \
    cli/learn/files.c \
    cli/learn/files.h \
    cli/learn/learn.c \
    cli/learn/library.c \
    cli/learn/library.h \
    cli/learn/plots.c \
    cli/learn/plots.h \
    cli/learn/process.c \
    cli/learn/process.h \
    cli/learn/quotes.c \
    cli/learn/quotes.h \
    cli/learn/rewrite.c \
    cli/learn/rewrite.h \
    cli/learn/screen.c \
    cli/learn/screen.h \
    cli/learn/settings.c \
    cli/learn/settings.h \
    cli/learn/text.c \
    cli/learn/text.h \
    cli/learn/verdict.c \
    cli/learn/verdict.h \
    cli/learn/verify.c \
    cli/learn/verify.h \
    cli/learn/watch.c \
    cli/learn/workspace.c \
    cli/learn/workspace.h
