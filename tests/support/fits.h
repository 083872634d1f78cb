/* Two graphs of values that are not networks, for the tests and the benchmark of sg_vectorize. Each
 * makes its own parameters, and draws its data from the graph's random numbers. */
#ifndef TESTS_SUPPORT_FITS_H
#define TESTS_SUPPORT_FITS_H

#include <stepgrad.h>

/* The squared error of the Lotka-Volterra equations, solved by Runge-Kutta from several starts. */
sg_value *ode_loss(sg_graph *g, int starts, int steps);

/* The negative log-likelihood of a mixture of four normal distributions. */
sg_value *mixture_loss(sg_graph *g, int points);

#endif
