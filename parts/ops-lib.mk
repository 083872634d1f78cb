# Sources of the library
lib_libparts_la_SOURCES += \
    lib/nn/top_classes.c \
    lib/nn/top_classes.h \
    lib/tensor/arange.c \
    lib/tensor/ops/cross_entropy_with.c \
    lib/tensor/ops/cumsum.c \
    lib/tensor/ops/losses.h
