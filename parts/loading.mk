# Tests, examples and pages
unit_tests += tests/io/test_weights
