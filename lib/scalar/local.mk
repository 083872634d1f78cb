lib_libparts_la_SOURCES += \
    lib/scalar/arithmetic.h \
    lib/scalar/rules.h \
    lib/scalar/value.c \
    lib/scalar/value.h
