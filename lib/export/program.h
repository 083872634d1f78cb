/* Export is a third back end of the kernel table, beside the CPU and the GPU. Its kernels compute
 * nothing. Each records a step: the C text of its loops, and the buffers that they use. A graph
 * that is built on this device has written its own program, whatever ops it has. */
#ifndef SG_EXPORT_PROGRAM_H
#define SG_EXPORT_PROGRAM_H

#include "export/source.h"
#include "kernels/device.h"

typedef enum sg_storage {
    SG_TEMPORARY, /* a part of the memory that all results share */
    SG_CONSTANT,  /* a const array */
    SG_FIELD,     /* a field of the memory struct, which lasts from call to call */
    SG_ARGUMENT   /* the caller's array */
} sg_storage;

/* One allocation. It has an address, so that views of it can be made, but no memory. */
typedef struct sg_export_buffer {
    char name[48];
    const char *label; /* the user's name for it, or NULL */
    sg_storage storage;
    sg_dtype dtype;
    sg_shape shape;
    uintptr_t address;
    const void *contents; /* of a constant, or the first contents of a field */
    bool is_state, is_saved, is_read, has_grad;
    struct sg_export_buffer
        *transposed; /* a copy of a constant, in the order that a product needs */

    /* plan.c sets these. */
    bool is_needed;
    int64_t first, last;               /* the steps during which it holds numbers */
    int64_t offset;                    /* in the shared memory of its type */
    struct sg_export_buffer *replaces; /* the input whose place it takes, or NULL */
    struct sg_export_buffer *next;     /* in a list of plan.c */
    const void *declared_in;           /* the op for which write_source.c last declared it */
} sg_export_buffer;

typedef struct sg_use {
    sg_export_buffer *buffer;
    bool writes;
    bool is_in_order; /* the step visits each element once, in the order of its result */
} sg_use;

/* The steps of one op, or of one gradient, share a comment. */
typedef struct sg_heading {
    const char *name;  /* for the buffers that it allocates */
    size_t comment;    /* where it starts in the program's text */
    bool has_argument; /* so it must stand in the public function */
} sg_heading;

typedef struct sg_export_step {
    struct sg_export_step *before, *after;
    sg_heading *heading;
    size_t text; /* where it starts in the program's text */
    bool can_fail, is_needed;
    int use_count;
    sg_use uses[];
} sg_export_step;

/* The steps of one exported function. */
typedef struct sg_steps {
    sg_export_step *first, *last;
} sg_steps;

typedef struct sg_program {
    sg_call call; /* the user's call of sg_export */
    sg_arena memory;
    sg_source source;
    sg_code text; /* many strings, each with its own end */
    sg_export_buffer **buffers;
    int64_t buffer_count, capacity;
    uintptr_t next_address;
    sg_steps *steps; /* those that are being recorded */
    sg_heading *heading;
    bool trains;
    int64_t random_state[2]; /* the key, and the numbers that have been drawn */
    sg_array random_fields[2];
    int64_t shared_count[SG_I64 + 1]; /* the elements of the shared memory, for each type */
} sg_program;

/* program.c */
void *sg_program_alloc(sg_program *p, size_t size); /* zeros, or NULL after an error */
bool sg_use_recorder(sg_program *p, sg_graph *g);   /* makes it the device of a new graph */
bool sg_start_heading(sg_program *p, const char *name);
sg_export_buffer *sg_buffer_of(const sg_program *p, const sg_array *x); /* NULL on the host */
void sg_name_buffer(const sg_program *p, sg_export_buffer *b, const char *label);
bool sg_refuse_export(const sg_program *p, sg_call op, const char *why);

static inline sg_program *sg_program_of(sg_call call)
{
    return (sg_program *)call.graph->device->gpu;
}

/* An array of the program, which keeps the host's `contents`. */
bool sg_persistent_array(sg_call call, sg_array *out, sg_storage storage, const sg_array *contents,
                         const char *label);

/* print_step.c: records one function of loops.h, or any other text of that form. An array on the
 * host must hold one element, which is printed as a number. */
bool sg_record(sg_call call, const char *function, const sg_array *const *arrays, sg_mode mode);
bool sg_record_text(sg_call call, const char *text, const sg_array *const *arrays, sg_mode mode);

/* backend.c */
extern const sg_kernels sg_export_kernels;
const sg_array *sg_number_array(sg_array *out, double *room, sg_dtype type, double number);

/* One number on the host, which lasts until the end of the block. */
#define SG_NUMBER_OF(type, number) \
    sg_number_array(&(sg_array){0}, &(double){0}, type, (double)(number))
#define SG_ARRAYS(...) ((const sg_array *const[]){__VA_ARGS__})

/* plan.c: finds the steps that are needed, and gives their buffers their places. */
bool sg_plan_memory(sg_program *p, sg_steps *const *functions, int count);

#endif
