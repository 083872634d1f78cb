lib_libparts_la_SOURCES += \
    lib/scalar/elementwise.c \
    lib/scalar/rules.h \
    lib/scalar/sums.c \
    lib/scalar/value.c \
    lib/scalar/value.h
