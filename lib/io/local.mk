lib_libparts_la_SOURCES += \
    lib/io/elements.c \
    lib/io/elements.h \
    lib/io/file.c \
    lib/io/file.h \
    lib/io/fit.c \
    lib/io/format.c \
    lib/io/format.h \
    lib/io/idx.c \
    lib/io/load.c \
    lib/io/npy.c \
    lib/io/npz.c \
    lib/io/open.c \
    lib/io/params.c \
    lib/io/png.c \
    lib/io/reader.c \
    lib/io/reader.h \
    lib/io/safetensors_read.c \
    lib/io/safetensors_write.c \
    lib/io/state_dict.c \
    lib/io/state_dict.h \
    lib/io/writer.c \
    lib/io/writer.h
