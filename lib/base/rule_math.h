/* What the rules need for the type `real`, which the including file defines. */
#ifndef __cplusplus
#include <tgmath.h> /* so that exp of a float calls expf, as it does in C++ */
#endif

/* The exp of a lower number underflows, and is many times slower to compute. */
static const real vanishing = sizeof(real) == sizeof(float) ? -87 : -708;
