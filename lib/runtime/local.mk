lib_libparts_la_SOURCES += \
    lib/runtime/error.c \
    lib/runtime/graph.c \
    lib/runtime/leaf.c \
    lib/runtime/names.c \
    lib/runtime/names.h \
    lib/runtime/node.c \
    lib/runtime/replay.c \
    lib/runtime/runtime.h
