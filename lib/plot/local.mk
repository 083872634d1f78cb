lib_libparts_la_SOURCES += \
    lib/plot/plot.c \
    lib/plot/plot.h \
    lib/plot/progress.c \
    lib/plot/svg.c
