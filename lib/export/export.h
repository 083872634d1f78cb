/* sg_export leaves the user's graph alone, and works on copies of it. A copy on the CPU gives the
 * numbers for the self-test. A copy on the recording device gives the program. */
#ifndef SG_EXPORT_EXPORT_H
#define SG_EXPORT_EXPORT_H

#include "export/program.h"
#include "stepgrad/export.h"
#include "tensor/tensor.h"

typedef struct sg_graph_copy {
    sg_program *program;
    const sg_export_options *options;
    sg_graph *graph;
    bool records;        /* it is on the recording device */
    bool is_training;    /* the pass that is being built is the training step */
    sg_hash_table table; /* from a node of the user's graph to its place in `copies` */
    sg_list originals, copies;
} sg_graph_copy;

/* An argument of an exported function. */
typedef struct sg_port {
    const sg_node *node;
    sg_array numbers;               /* on the host, for the self-test */
    const sg_export_buffer *result; /* where an output is before it is copied to the caller */
} sg_port;

enum { SG_INPUTS, SG_OUTPUTS, SG_TARGETS, SG_LOSS, SG_PORT_KINDS };

typedef struct sg_exported {
    sg_program program;
    const sg_export_options *options;
    sg_port ports[SG_PORT_KINDS][SG_MOST_EXPORTED];
    int port_count[SG_PORT_KINDS];
    sg_array second_loss; /* after one training step */
    sg_steps run, train;
    char upper_prefix[64];
    int64_t ram_bytes, rom_bytes;
} sg_exported;

/* copy_graph.c. A value becomes a float64 tensor of rank 0. These return NULL after an error. */
bool sg_start_copy(sg_graph_copy *c, sg_exported *e, bool records);
sg_tensor *sg_copy_of(sg_graph_copy *c, sg_node *root);            /* and of all below it */
sg_tensor *sg_copy_input(sg_graph_copy *c, sg_node *input);        /* with nothing in it yet */
sg_tensor *sg_copied(const sg_graph_copy *c, const sg_node *node); /* NULL if it has no copy yet */
void sg_forget_results(sg_graph_copy *c);                          /* keeps persistent leaves */
bool sg_host_copy(sg_program *p, sg_array *out, const sg_array *x);

/* These start the steps of one op, and give them their comment at any later time. On the CPU
 * they do nothing. */
bool sg_start_op(const sg_graph_copy *c, const char *name);
void sg_comment(const sg_graph_copy *c, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* passes.c */
bool sg_compute_expected(sg_exported *e);
bool sg_record_program(sg_exported *e);
sg_text sg_port_name(int kind, int index);

/* write_header.c and write_source.c. The source comes first, since it counts the ROM. */
void sg_emit_source(sg_code *code, sg_exported *e);
void sg_emit_header(sg_code *code, sg_exported *e);
void sg_emit_signature(sg_code *code, const sg_exported *e, bool trains);
bool sg_has_state(const sg_exported *e);
size_t sg_longest_item(const sg_export_list *list);

#endif
