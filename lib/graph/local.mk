lib_libparts_la_SOURCES += \
    lib/graph/backward.c \
    lib/graph/graph.h \
    lib/graph/sort.c
