/* Checks the derivatives as nodes of one reference case, whose result y was built from `leaves`. */
#ifndef TESTS_SUPPORT_DERIVATIVES_H
#define TESTS_SUPPORT_DERIVATIVES_H

#include "reference.h"

void assert_vjps(const reference *c, sg_tensor *y, sg_tensor **leaves, double tolerance);

/* Forward mode, and the second derivatives. It does nothing unless the case has them. */
void assert_higher_derivatives(const reference *c, sg_tensor *y, sg_tensor **leaves);

#endif
