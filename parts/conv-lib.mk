# Sources of the library
lib_libparts_la_SOURCES += \
    lib/tensor/ops/conv_sizes.c \
    lib/tensor/ops/conv_sizes.h \
    lib/tensor/ops/upsample.c
