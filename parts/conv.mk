# Tests, examples and pages
unit_tests += tests/nn/test_convolution
