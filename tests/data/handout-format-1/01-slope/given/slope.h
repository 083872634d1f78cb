/* Lesson 1: derivatives by finite differences. */
#ifndef SLOPE_H
#define SLOPE_H

#include "lesson.h"

/* You write these. */
double slope(double (*f)(double), double x, double h);
void gradient(double (*f)(const double *x), double *x, int n, double h, double *slopes);

#endif
