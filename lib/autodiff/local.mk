lib_libparts_la_SOURCES += \
    lib/autodiff/derivative.c \
    lib/autodiff/index.c \
    lib/autodiff/index.h \
    lib/autodiff/paths.c \
    lib/autodiff/paths.h \
    lib/autodiff/pull_back.c \
    lib/autodiff/snapshot.c \
    lib/autodiff/tangent.c
