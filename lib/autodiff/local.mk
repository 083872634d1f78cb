lib_libparts_la_SOURCES += \
    lib/autodiff/derivative.c \
    lib/autodiff/index.c \
    lib/autodiff/index.h \
    lib/autodiff/snapshot.c
