# Sources of the library
lib_libparts_la_SOURCES += \
    lib/nn/top_classes.c \
    lib/nn/top_classes.h \
    lib/tensor/arange.c
