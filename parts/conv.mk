# Tests, examples and pages
