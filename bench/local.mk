EXTRA_PROGRAMS = bench/steps bench/saves
bench_steps_SOURCES = bench/steps.c tests/support/moons.c
bench_steps_CFLAGS = $(AM_CFLAGS)
bench_steps_LDADD = lib/libstepgrad.la
bench_saves_CFLAGS = $(SG_CFLAGS) $(SG_WARNINGS)
bench_saves_LDADD =
CLEANFILES += $(EXTRA_PROGRAMS) bench/yardstick
EXTRA_DIST += bench/compare.sh bench/course.sh bench/tables.py

# The folder with tape_yardstick.c and torch_peer.py, and a Python that has PyTorch.
PEERS ?= $(top_srcdir)/../shared/bench
PYTHON ?= python3

bench: all
	@$(MAKE) $(AM_MAKEFLAGS) bench/steps$(EXEEXT)
	@CC='$(CC)' PYTHON='$(PYTHON)' $(SHELL) '$(top_srcdir)/bench/compare.sh' \
	    '$(top_srcdir)/tests/data' '$(PEERS)'
	@$(MAKE) $(AM_MAKEFLAGS) bench-course

bench-course: all
	@$(MAKE) $(AM_MAKEFLAGS) bench/saves$(EXEEXT)
	@CC='$(CC)' $(SHELL) '$(top_srcdir)/bench/course.sh' '$(top_srcdir)/tutorials'

.PHONY: bench bench-course
