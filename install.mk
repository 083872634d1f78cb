# Installing the library and the program.

# Libtool cannot install into a folder with a space. In that case we tell it that the library
# goes to /usr/lib, so that it records no path in the files, and we copy the files ourselves.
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

# What CMake's find_package(stepgrad) reads.
cmakedir = $(libdir)/cmake/stepgrad
cmake_DATA = stepgrad-config.cmake stepgrad-config-version.cmake
stepgrad-config.cmake: tools/stepgrad-config.cmake.in
stepgrad-config-version.cmake: tools/stepgrad-config-version.cmake.in
$(cmake_DATA): config.status
	$(AM_V_GEN)$(SHELL) ./config.status -q --file=$@:tools/$@.in
EXTRA_DIST += tools/stepgrad-config.cmake.in tools/stepgrad-config-version.cmake.in
CLEANFILES += $(cmake_DATA)

uninstall-hook:
if PREFIX_HAS_SPACE
	rm -f '$(DESTDIR)$(bindir)'/stepgrad '$(DESTDIR)$(libdir)'/libstepgrad.a \
	    '$(DESTDIR)$(libdir)'/libstepgrad.so*
endif
	rm -f '$(DESTDIR)$(pkgdatadir)/stepgrad.c' '$(DESTDIR)$(pkgdatadir)/stepgrad.h' \
	    '$(DESTDIR)$(pkgdatadir)/stepgrad.hpp'
	for folder in '$(DESTDIR)$(pkgincludedir)' '$(DESTDIR)$(pkglibdir)' '$(DESTDIR)$(pkgdatadir)' \
	    '$(DESTDIR)$(docdir)'/tutorials/*/ '$(DESTDIR)$(docdir)/tutorials' \
	    '$(DESTDIR)$(docdir)/docs' '$(DESTDIR)$(docdir)' '$(DESTDIR)$(cmakedir)'; do \
	    rmdir "$$folder" 2>/dev/null || true; \
	done

# These files contain the install paths, so they must be built again when the prefix changes.
knowing_the_prefix = lib/kernels/sg-gpu_module.lo $(cli_stepgrad_OBJECTS)
$(knowing_the_prefix): folders.stamp
folders.stamp: Makefile
	@folders='$(libdir) $(includedir) $(pkgdatadir)'; \
	test "`cat $@ 2>/dev/null`" = "$$folders" || echo "$$folders" >$@
CLEANFILES += folders.stamp
