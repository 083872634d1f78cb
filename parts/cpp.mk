# Tests, examples and pages
include_HEADERS += lib/stepgrad.hpp
pkginclude_HEADERS += lib/stepgrad/dispatch.hpp lib/stepgrad/handles.hpp
script_tests += tests/programs/cpp.sh
EXTRA_DIST += tests/programs/cpp.cc
nobase_dist_doc_DATA += docs/cpp.md
