lib_libparts_la_SOURCES += \
    lib/array/array.c \
    lib/array/array.h \
    lib/array/digits.c \
    lib/array/digits.h \
    lib/array/dtype.c \
    lib/array/dtype.h \
    lib/array/print.c \
    lib/array/shape.c \
    lib/array/shape.h \
    lib/array/text.c \
    lib/array/text.h \
    lib/array/view.c
