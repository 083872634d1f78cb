lib_libparts_la_SOURCES += \
    lib/vectorize/build.c \
    lib/vectorize/groups.c \
    lib/vectorize/layout.c \
    lib/vectorize/operands.c \
    lib/vectorize/vectorize.c \
    lib/vectorize/vectorize.h
