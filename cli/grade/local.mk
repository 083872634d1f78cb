# stepgrad grade
cli_stepgrad_SOURCES += \
    cli/grade/choice.c \
    cli/grade/fence.c \
    cli/grade/fence.h \
    cli/grade/grade.c \
    cli/grade/gradebook.h \
    cli/grade/marking.c \
    cli/grade/reports.c \
    cli/grade/submissions.c \
    cli/grade/summary.c
