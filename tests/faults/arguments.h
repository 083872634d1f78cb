/* What the parts of test_arguments share. */
#ifndef TESTS_FAULTS_ARGUMENTS_H
#define TESTS_FAULTS_ARGUMENTS_H

#include "calls.h"

/* Valid arguments, to pass together with the bad one. */
extern const sg_shape shape;
extern sg_tensor *t, *row; /* (2, 3) and (3) */
extern sg_node *root;
extern float out[6];
extern char path[4096];

void try_network_ops(void), try_sampling_and_losses(void);         /* network_arguments.c */
void try_windows(void), try_training(void);                        /* network_arguments.c */
void try_layers(void), try_layer_options(void);                    /* layer_arguments.c */
void try_derivatives(void), try_tools(void), try_plots(void);      /* tool_arguments.c */
void try_loads_and_saves(void), try_files(void), try_tables(void); /* file_arguments.c */

#endif
