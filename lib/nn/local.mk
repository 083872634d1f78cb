lib_libparts_la_SOURCES += \
    lib/nn/accuracy.c \
    lib/nn/batches.c \
    lib/nn/clip.c \
    lib/nn/conv_layers.c \
    lib/nn/copy_params.c \
    lib/nn/flat.c \
    lib/nn/freeze.c \
    lib/nn/init.c \
    lib/nn/layer.c \
    lib/nn/layer.h \
    lib/nn/named.c \
    lib/nn/norm_layers.c \
    lib/nn/optimizer.c \
    lib/nn/optimizer.h \
    lib/nn/pattern.c \
    lib/nn/pattern.h \
    lib/nn/recurrent.c \
    lib/nn/sample.c \
    lib/nn/schedule.c \
    lib/nn/summary.c \
    lib/nn/top_classes.c \
    lib/nn/top_classes.h
