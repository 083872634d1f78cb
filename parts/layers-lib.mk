# Sources of the library
lib_libparts_la_SOURCES += \
    lib/nn/conv_layers.c \
    lib/nn/layer.h \
    lib/nn/norm_layers.c \
    lib/nn/recurrent.c \
    lib/tensor/ops/composed_norms.c \
    lib/tensor/optional.h
