# The whole folder is distributed, so a new lesson needs no line here.
EXTRA_DIST += tutorials tools/cuda-emulator
CLEANFILES += cli/source-lessons

# The program in the build folder finds the lessons in the source through this link.
EXTRA_cli_stepgrad_DEPENDENCIES = cli/source-lessons
cli/source-lessons:
	@$(MKDIR_P) cli && rm -f $@ && case '$(top_srcdir)' in \
	    /*) ln -s '$(top_srcdir)/tutorials' $@ ;; *) ln -s '../$(top_srcdir)/tutorials' $@ ;; esac

# stepgrad compiles the CUDA emulator with the lessons, so its sources are installed beside them.
course_files = (cd '$(top_srcdir)' && find tutorials tools/cuda-emulator -type f ! -name '.*' \
    ! -name '*~' ! -name local.mk ! -name '*.emulated')

# The tests compile the emulator, and their object files do not belong in the tarball.
dist-hook:
	rm -f '$(distdir)'/tools/cuda-emulator/*.emulated

install-data-local:
	@echo " Installing the lessons in '$(DESTDIR)$(pkgdatadir)/tutorials'"
	@rm -rf '$(DESTDIR)$(pkgdatadir)/tutorials' '$(DESTDIR)$(pkgdatadir)/tools/cuda-emulator'
	@$(course_files) | while read -r file; do \
	    $(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$${file%/*}" && \
	    $(INSTALL_DATA) "$(top_srcdir)/$$file" "$(DESTDIR)$(pkgdatadir)/$$file" || exit 1; \
	done

uninstall-local:
	rm -rf '$(DESTDIR)$(pkgdatadir)/tutorials' '$(DESTDIR)$(pkgdatadir)/tools/cuda-emulator'
	-rmdir '$(DESTDIR)$(pkgdatadir)/tools' '$(DESTDIR)$(pkgdatadir)'
