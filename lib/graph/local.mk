lib_libparts_la_SOURCES += \
    lib/graph/backward.c \
    lib/graph/sort.c
