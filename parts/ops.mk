# Tests, examples and pages
unit_tests += \
    tests/nn/test_sampling \
    tests/scalar/test_activations \
    tests/tensor/test_losses \
    tests/tensor/test_reductions \
    tests/tensor/test_shapes
