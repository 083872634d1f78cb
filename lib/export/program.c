/* The device that records: its buffers, and their names. */
#include "export/program.h"

#include <string.h>

void *sg_program_alloc(sg_program *p, size_t size)
{
    void *memory = sg_alloc(p->call, &p->memory, size);
    return memory ? memset(memory, 0, size) : NULL;
}

bool sg_refuse_export(const sg_program *p, sg_call op, const char *why)
{
    return SG_FAIL(p->call, "the %s from %s cannot be exported: %s", op.name,
                   op.site ? op.site : "an unknown line", why);
}

bool sg_start_heading(sg_program *p, const char *name)
{
    if ((p->heading = sg_program_alloc(p, sizeof *p->heading)))
        p->heading->name = name;
    return p->heading != NULL;
}

/* The label becomes lower-case words that are joined by _, and a number makes the name unique. */
void sg_name_buffer(const sg_program *p, sg_export_buffer *b, const char *label)
{
    enum { LONGEST = 24 };
    int length = 0;
    for (const char *c = label; *c && length < LONGEST; c++) {
        bool is_letter = (*c | 0x20) >= 'a' && (*c | 0x20) <= 'z';
        if (is_letter || (length > 0 && *c >= '0' && *c <= '9'))
            b->name[length++] = (char)(is_letter ? *c | 0x20 : *c);
        else if (length > 0 && b->name[length - 1] != '_')
            b->name[length++] = '_';
    }
    snprintf(b->name + length, sizeof b->name - length, "%s%" PRId64,
             length == 0                  ? "x_"
             : b->name[length - 1] == '_' ? ""
                                          : "_",
             p->buffer_count);
}

static bool allocate_buffer(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape)
{
    sg_program *p = sg_program_of(call);
    if (!sg_c_type(type))
        return sg_refuse_export(p, call, "C has no 16-bit floats, so use float32");
    if (sg_shape_count(shape) > INT32_MAX / 2)
        return sg_refuse_export(p, call, "it has 2^30 elements or more");
    if (p->buffer_count == p->capacity) {
        sg_export_buffer **larger =
            sg_program_alloc(p, (2 * p->capacity + 64) * sizeof(sg_export_buffer *));
        if (!larger)
            return false;
        for (int64_t i = 0; i < p->buffer_count; i++)
            larger[i] = p->buffers[i];
        p->buffers = larger;
        p->capacity = 2 * p->capacity + 64;
    }
    sg_export_buffer *b = sg_program_alloc(p, sizeof *b);
    if (!b)
        return false;
    *b = (sg_export_buffer){.dtype = type, .shape = *shape, .address = p->next_address += 8};
    p->next_address += sg_shape_count(shape) * sizeof(double);
    p->buffers[p->buffer_count++] = b;
    sg_name_buffer(p, b, p->heading->name);
    *out = sg_row_major((void *)b->address, type, shape); /* NOLINT(performance-no-int-to-ptr) */
    out->home_ = call.graph->device;
    return true;
}

sg_export_buffer *sg_buffer_of(const sg_program *p, const sg_array *x)
{
    int64_t low = 0, high = p->buffer_count;
    while (high - low > 1) {
        int64_t middle = (low + high) / 2;
        *(p->buffers[middle]->address <= (uintptr_t)x->data ? &low : &high) = middle;
    }
    return x->home_ ? p->buffers[low] : NULL;
}

bool sg_persistent_array(sg_call call, sg_array *out, sg_storage storage, const sg_array *contents,
                         const char *label)
{
    sg_program *p = sg_program_of(call);
    if (!allocate_buffer(call, out, contents->dtype, &contents->shape))
        return false;
    sg_export_buffer *b = sg_buffer_of(p, out);
    b->storage = storage;
    b->contents = contents->data;
    sg_name_buffer(p, b, label);
    return true;
}

/* The numbers do not exist yet, so an op cannot send them to the host or get them from it. */
static bool refuse_transfer(sg_call call, void *to, const void *from, size_t size)
{
    (void)to, (void)from, (void)size;
    return sg_refuse_export(sg_program_of(call), call,
                            "it does not compute through the kernel table");
}

static void close_nothing(sg_gpu *gpu)
{
    (void)gpu;
}

/* To the ops it looks like a GPU, because they cannot touch its memory. */
bool sg_use_recorder(sg_program *p, sg_graph *g)
{
    static const sg_gpu_module module = {
        .close = close_nothing, .upload = refuse_transfer, .download = refuse_transfer};
    g->device->kernels = &sg_export_kernels;
    g->device->module = &module;
    g->device->gpu = (sg_gpu *)p;
    g->device->allocate = allocate_buffer;
    p->next_address = 4096;
    if (!sg_read_source(&p->source, &p->memory))
        return SG_FAIL(p->call, "out of memory");
    return sg_start_heading(p, "x");
}
