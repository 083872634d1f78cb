/* Writing a number with few digits, so that reading it back gives exactly the same number. */
#ifndef SG_BASE_SHORTEST_H
#define SG_BASE_SHORTEST_H

enum { SG_NUMBER_SIZE = 32 }; /* enough bytes for the text of any double */

/* Writes x as printf's %g does, with the fewest significant digits that are enough, but with no
 * fewer than `at_least`. Returns that number of digits. `round_to_type` rounds a double to the type
 * that x came from, or is NULL if that type is double. */
int sg_write_shortest(char text[SG_NUMBER_SIZE], double x, int at_least,
                      double (*round_to_type)(double));

/* The same for a double, with 100000 written in full and not as 1e+05. Returns `text`. */
char *sg_write_double(char text[SG_NUMBER_SIZE], double x);

#endif
