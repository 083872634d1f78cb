# Installing the library and the program.

# Libtool cannot install into a folder with a space. It is then told of one that the loader searches
# anyway, which leaves no trace in the files, and those are copied.
if PREFIX_HAS_SPACE
noinst_LTLIBRARIES += lib/libstepgrad.la
noinst_PROGRAMS += cli/stepgrad
lib_libstepgrad_la_LDFLAGS += -rpath /usr/lib
cli_stepgrad_LDFLAGS = -Wl,-rpath,'$(libdir)'

install-exec-local: lib/libstepgrad.la cli/stepgrad
	$(MKDIR_P) '$(DESTDIR)$(libdir)' '$(DESTDIR)$(bindir)'
	cd lib/.libs && for file in libstepgrad.a libstepgrad.so*; do \
	    rm -f '$(DESTDIR)$(libdir)'/"$$file"; \
	    if test -h "$$file"; then cp -PR "$$file" '$(DESTDIR)$(libdir)'; \
	    elif test -f "$$file"; then $(INSTALL_DATA) "$$file" '$(DESTDIR)$(libdir)'; fi || exit 1; \
	done
	program=cli/.libs/stepgrad; test -f $$program || program=cli/stepgrad; \
	$(INSTALL_PROGRAM) $$program '$(DESTDIR)$(bindir)'
else
lib_LTLIBRARIES = lib/libstepgrad.la
bin_PROGRAMS = cli/stepgrad
endif

uninstall-hook:
if PREFIX_HAS_SPACE
	rm -f '$(DESTDIR)$(bindir)'/stepgrad '$(DESTDIR)$(libdir)'/libstepgrad.a \
	    '$(DESTDIR)$(libdir)'/libstepgrad.so*
endif
	for folder in '$(DESTDIR)$(pkgincludedir)' '$(DESTDIR)$(pkglibdir)' \
	    '$(DESTDIR)$(docdir)/docs' '$(DESTDIR)$(docdir)'; do \
	    rmdir "$$folder" 2>/dev/null || true; \
	done

# The folders are compiled and linked in, so a new prefix must build these again.
knowing_the_prefix = lib/kernels/sg-gpu_module.lo $(cli_stepgrad_OBJECTS)
$(knowing_the_prefix): folders.stamp
folders.stamp: Makefile
	@folders='$(libdir) $(includedir) $(pkgdatadir)'; \
	test "`cat $@ 2>/dev/null`" = "$$folders" || echo "$$folders" >$@
CLEANFILES += folders.stamp
