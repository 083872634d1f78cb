EXTRA_PROGRAMS = bench/steps bench/saves bench/streams
bench_steps_SOURCES = bench/steps.c bench/clock.h tests/support/moons.c tests/support/networks.c
bench_steps_CFLAGS = $(AM_CFLAGS)
bench_steps_LDADD = lib/libstepgrad.la
bench_streams_LDADD = lib/libstepgrad.la
bench_saves_CFLAGS = $(SG_CFLAGS) $(SG_WARNINGS)
bench_saves_LDADD =
CLEANFILES += $(EXTRA_PROGRAMS) bench/yardstick
EXTRA_DIST += bench/compare.sh bench/course.sh bench/gpu.sh bench/tables.py bench/torch_loss.py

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

bench-gpu: all
	@$(MAKE) $(AM_MAKEFLAGS) bench/steps$(EXEEXT) bench/streams$(EXEEXT)
	@PYTHON='$(PYTHON)' $(SHELL) '$(top_srcdir)/bench/gpu.sh' '$(top_srcdir)' '$(PEERS)'

.PHONY: bench bench-course bench-gpu
