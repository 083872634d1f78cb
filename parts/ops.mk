# Tests, examples and pages
unit_tests += \
    tests/nn/test_sampling \
    tests/tensor/test_shapes
EXTRA_DIST += tests/reference/sampling.txt
