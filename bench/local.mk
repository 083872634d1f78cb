EXTRA_PROGRAMS = bench/steps
bench_steps_SOURCES = bench/steps.c tests/support/moons.c
bench_steps_CFLAGS = $(AM_CFLAGS)
bench_steps_LDADD = lib/libstepgrad.la
CLEANFILES += $(EXTRA_PROGRAMS) bench/yardstick
EXTRA_DIST += bench/compare.sh

# The folder with tape_yardstick.c and torch_peer.py, and a Python that has PyTorch.
PEERS ?= $(top_srcdir)/../shared/bench
PYTHON ?= python3

bench: all
	@$(MAKE) $(AM_MAKEFLAGS) bench/steps$(EXEEXT)
	@CC='$(CC)' PYTHON='$(PYTHON)' $(SHELL) '$(top_srcdir)/bench/compare.sh' \
	    '$(top_srcdir)/tests/data' '$(PEERS)'

.PHONY: bench
