# A folder for each subcommand, and none includes another's headers. What all may use is in common/,
# and what learn and grade share is in course/.
cli_stepgrad_LDADD = lib/libstepgrad.la
cli_stepgrad_CPPFLAGS = -I$(top_srcdir)/lib -DINSTALLED_LESSONS='"$(pkgdatadir)/tutorials"' \
    -DINSTALLED_HEADERS='"$(includedir)"' -DLIBRARY_FOLDER='"$(libdir)"' \
    -DLIBRARY_COMPILER='"$(CC)"' \
    -DLIBRARY_NEEDS='"$(LDFLAGS) $(lib_libparts_la_LIBADD) $(OPENMP_CFLAGS) $(LIBS)"'
cli_stepgrad_SHORTNAME = cli
# The library hides its internal symbols, so the program compiles the parts of lib/base/ that it uses.
cli_stepgrad_SOURCES = \
    lib/base/arena.c \
    lib/base/escape.c \
    lib/base/hash_table.c \
    lib/base/json.c \
    lib/base/shortest.c \
    cli/commands.h \
    cli/info.c \
    cli/main.c \
    cli/common/files.c \
    cli/common/files.h \
    cli/common/interrupts.c \
    cli/common/interrupts.h \
    cli/common/options.c \
    cli/common/options.h \
    cli/common/process.c \
    cli/common/process.h \
    cli/common/programs.c \
    cli/common/programs.h \
    cli/common/screen.c \
    cli/common/screen.h \
    cli/common/text.c \
    cli/common/text.h \
    cli/common/wording.c \
    cli/common/wording.h \
    cli/course/build.c \
    cli/course/build.h \
    cli/course/cheat_checks.c \
    cli/course/cheat_checks.h \
    cli/course/compile_errors.c \
    cli/course/course.c \
    cli/course/course.h \
    cli/course/crash.c \
    cli/course/crash.h \
    cli/course/cuda.c \
    cli/course/cuda.h \
    cli/course/library.c \
    cli/course/library.h \
    cli/course/rewrite.c \
    cli/course/rewrite.h \
    cli/course/settings.c \
    cli/course/settings.h \
    cli/course/verdict.c \
    cli/course/verdict.h \
    cli/data/encode.c \
    cli/data/fit.c \
    cli/data/fit.h \
    cli/data/model.h \
    cli/data/model_file.c \
    cli/data/network.c \
    cli/data/network.h \
    cli/data/plan.c \
    cli/data/plan.h \
    cli/data/predict.c \
    cli/data/show.c \
    cli/data/survey.c \
    cli/data/survey.h \
    cli/data/table.c \
    cli/data/table.h \
    cli/data/train.c \
    cli/explain/explain.c \
    cli/explain/functions.c \
    cli/explain/functions.h \
    cli/explain/literal.c \
    cli/explain/literal.h \
    cli/explain/parse.c \
    cli/explain/parse.h \
    cli/explain/results.c \
    cli/explain/results.h \
    cli/explain/scope.c \
    cli/explain/scope.h \
    cli/explain/tokens.c \
    cli/explain/tokens.h \
    cli/grade/grade.c \
    cli/grade/gradebook.h \
    cli/grade/process_limits.c \
    cli/grade/process_limits.h \
    cli/grade/reports.c \
    cli/grade/scoring.c \
    cli/grade/selection.c \
    cli/grade/submissions.c \
    cli/grade/summary.c \
    cli/grade/version.c \
    cli/learn/actions.c \
    cli/learn/actions.h \
    cli/learn/demo.c \
    cli/learn/demo.h \
    cli/learn/learn.c \
    cli/learn/plots.c \
    cli/learn/plots.h \
    cli/learn/quotes.c \
    cli/learn/quotes.h \
    cli/learn/verify.c \
    cli/learn/verify.h \
    cli/learn/watch.c \
    cli/learn/workspace.c \
    cli/learn/workspace.h
