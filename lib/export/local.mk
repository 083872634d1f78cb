lib_libparts_la_SOURCES += \
    lib/export/backend.c \
    lib/export/code.c \
    lib/export/code.h \
    lib/export/copy_graph.c \
    lib/export/export.c \
    lib/export/export.h \
    lib/export/passes.c \
    lib/export/plan.c \
    lib/export/print_step.c \
    lib/export/program.c \
    lib/export/program.h \
    lib/export/source.c \
    lib/export/source.h \
    lib/export/write_header.c \
    lib/export/write_source.c

# Exported code is made from the text of these files, which is compiled in as a list of bytes. A
# function must come after those that it calls.
exported_sources = \
    lib/export/float_math.h \
    lib/scalar/arithmetic.h \
    lib/scalar/rules.h \
    lib/kernels/rules.h \
    lib/kernels/random.h \
    lib/kernels/optimizer_rules.h \
    lib/export/loops.h
EXTRA_DIST += lib/export/float_math.h lib/export/loops.h
CLEANFILES += lib/export/source.bytes

source_object = lib/export/sg-source.lo
$(source_object): lib/export/source.bytes
lib/export/source.bytes: $(exported_sources)
	$(AM_V_GEN)$(MKDIR_P) lib/export && (cd '$(top_srcdir)' && cat $(exported_sources)) | \
	od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g' >$@
