ACLOCAL_AMFLAGS = -I m4

# These three are for the tests, which are most of the programs. Other targets override them.
# Check turns each assertion into a string after its macros are expanded, which makes long ones.
AM_CPPFLAGS = -I$(top_srcdir)/lib -I$(top_srcdir)/tests -DTESTS_FOLDER='"$(abs_top_srcdir)/tests"'
AM_CFLAGS = $(SG_CFLAGS) $(SG_WARNINGS) $(CHECK_CFLAGS) -Wno-overlength-strings
LDADD = tests/libsupport.la lib/libstepgrad.la $(CHECK_LIBS)

# Every object is position-independent, so one serves both the shared and the static library.
# Without this tag, Libtool compiles each file twice.
AM_LIBTOOLFLAGS = --tag=disable-static

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = stepgrad.pc
EXTRA_DIST = quickstart Dockerfile .dockerignore .devcontainer/devcontainer.json
CLEANFILES =

include lib/local.mk
include lib/gpu/local.mk
include cli/local.mk
include tutorials/local.mk
include examples/local.mk
include tests/local.mk
include tests/gpu/local.mk
include bench/local.mk
include docs/local.mk
include man/local.mk
include tests/docs/local.mk
include tools/local.mk
include install.mk

# Automake's `all` starts a second make. In `make -j all TARGET`, both would build the same files at
# once. With this rule, the first make does all the work. The variable avoids a warning from Automake.
everything = all
$(everything): all-am
