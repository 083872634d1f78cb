bench_programs = bench/steps$(EXEEXT) bench/vectorize$(EXEEXT) bench/losses$(EXEEXT) bench/products$(EXEEXT)
EXTRA_PROGRAMS = bench/steps bench/vectorize bench/losses bench/products bench/memory bench/saves bench/streams \
    bench/burgers bench/export bench/inference
trainer_sources = bench/clock.h bench/trainer.c bench/trainer.h tests/support/networks.c
bench_steps_SOURCES = bench/steps.c tests/support/moons.c $(trainer_sources)
bench_steps_CFLAGS = $(AM_CFLAGS)
bench_steps_LDADD = lib/libstepgrad.la
bench_vectorize_SOURCES = bench/vectorize.c bench/clock.h tests/support/fits.c tests/support/moons.c
bench_vectorize_CFLAGS = $(AM_CFLAGS)
bench_vectorize_LDADD = lib/libstepgrad.la
bench_losses_SOURCES = bench/losses.c $(trainer_sources)
bench_losses_CFLAGS = $(AM_CFLAGS)
bench_losses_LDADD = lib/libstepgrad.la
bench_memory_SOURCES = bench/memory.c $(trainer_sources)
bench_memory_CFLAGS = $(AM_CFLAGS)
bench_memory_LDADD = lib/libstepgrad.la
bench_burgers_LDADD = examples/libshared.la lib/libstepgrad.la
bench_export_SOURCES = bench/export.c $(trainer_sources)
bench_export_CFLAGS = $(AM_CFLAGS)
bench_export_LDADD = lib/libstepgrad.la
bench_products_CFLAGS = $(SG_CFLAGS) $(SG_WARNINGS) $(BLAS_CFLAGS)
bench_products_LDADD = $(BLAS_LIBS)
bench_inference_LDADD = lib/libstepgrad.la
bench_streams_LDADD = lib/libstepgrad.la
bench_saves_CFLAGS = $(SG_CFLAGS) $(SG_WARNINGS)
bench_saves_LDADD =
CLEANFILES += $(EXTRA_PROGRAMS) bench/yardstick
EXTRA_DIST += bench/burgers.py bench/compare.sh bench/course.sh bench/export.sh bench/gpu.sh bench/same_losses.py \
    bench/jax_peer.py bench/inference.py bench/tables.py bench/tape_yardstick.c bench/torch_loss.py bench/torch_peer.py

# A Python that has PyTorch and JAX.
PYTHON ?= python3

bench:
	@$(MAKE) $(AM_MAKEFLAGS) bench-steps
	@$(MAKE) $(AM_MAKEFLAGS) bench-derivatives
	@$(MAKE) $(AM_MAKEFLAGS) bench-export
	@$(MAKE) $(AM_MAKEFLAGS) bench-memory
	@$(MAKE) $(AM_MAKEFLAGS) bench-course

bench-steps: all
	@$(MAKE) $(AM_MAKEFLAGS) $(bench_programs)
	@CC='$(CC)' PYTHON='$(PYTHON)' $(SHELL) '$(top_srcdir)/bench/compare.sh' '$(top_srcdir)'

bench-derivatives: all
	@$(MAKE) $(AM_MAKEFLAGS) bench/burgers$(EXEEXT)
	@'$(PYTHON)' '$(top_srcdir)/bench/burgers.py' bench/burgers

bench-inference: all
	@$(MAKE) $(AM_MAKEFLAGS) bench/inference$(EXEEXT)
	@'$(PYTHON)' '$(top_srcdir)/bench/inference.py' .

bench-export: all
	@$(MAKE) $(AM_MAKEFLAGS) bench/export$(EXEEXT)
	@CC='$(CC)' $(SHELL) '$(top_srcdir)/bench/export.sh' '$(top_srcdir)'

bench-memory: all
	@$(MAKE) $(AM_MAKEFLAGS) bench/memory$(EXEEXT) bench/burgers$(EXEEXT)
	@OMP_NUM_THREADS=1 bench/memory examples/fashion bench/burgers

bench-course: all
	@$(MAKE) $(AM_MAKEFLAGS) bench/saves$(EXEEXT)
	@CC='$(CC)' $(SHELL) '$(top_srcdir)/bench/course.sh' '$(top_srcdir)/tutorials'

bench-gpu: all
	@$(MAKE) $(AM_MAKEFLAGS) bench/steps$(EXEEXT) bench/losses$(EXEEXT) bench/streams$(EXEEXT)
	@PYTHON='$(PYTHON)' $(SHELL) '$(top_srcdir)/bench/gpu.sh' '$(top_srcdir)'

.PHONY: bench bench-steps bench-derivatives bench-inference bench-export bench-memory bench-course bench-gpu
