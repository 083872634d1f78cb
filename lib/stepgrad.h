/* stepgrad: automatic differentiation in C. This is the one header to include.
 *
 * A node remembers its inputs, a topological sort orders the nodes, and the backward pass goes
 * through that order in reverse. Names that end in an underscore belong to these headers: do not
 * use them. */
#ifndef STEPGRAD_H
#define STEPGRAD_H

#include "stepgrad/array.h"
#include "stepgrad/convolution.h"
#include "stepgrad/custom.h"
#include "stepgrad/derivatives.h"
#include "stepgrad/export.h"
#include "stepgrad/flat.h"
#include "stepgrad/graph.h"
#include "stepgrad/inspect.h"
#include "stepgrad/io.h"
#include "stepgrad/nn.h"
#include "stepgrad/plot.h"
#include "stepgrad/short_names.h"
#include "stepgrad/tensor.h"
#include "stepgrad/value.h"
#include "stepgrad/vectorize.h"

#endif
