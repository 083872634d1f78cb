# Sources of the library
lib_libparts_la_SOURCES += \
    lib/io/fit.c \
    lib/io/png.c \
    lib/nn/flat.c
