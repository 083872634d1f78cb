# The manual keeps its layout when it is installed, so that its links work there too.
nobase_dist_doc_DATA = \
    LICENSE \
    README.md \
    docs/adding-an-op.md \
    docs/api.md \
    docs/building.md \
    docs/checking.md \
    docs/convolution.md \
    docs/course.md \
    docs/cpp.md \
    docs/derivatives.md \
    docs/explain.md \
    docs/export.md \
    docs/files.md \
    docs/flat.md \
    docs/gpu.md \
    docs/grading.md \
    docs/inspect.md \
    docs/lessons.md \
    docs/memory.md \
    docs/moons.svg \
    docs/networks.md \
    docs/page.png \
    docs/performance.md \
    docs/porting.md \
    docs/pretrained.md \
    docs/tanh.svg \
    docs/teaching.md \
    docs/tour.md \
    docs/train.md \
    docs/two-files.md \
    docs/unit-4.ipynb \
    docs/vectorize.md \
    tutorials/01-slope/glossary.md \
    tutorials/15-strides/vectorized.svg
