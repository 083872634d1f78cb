/* Writing a graph as a C file that needs no library, and that can go on learning. */
#ifndef STEPGRAD_EXPORT_H
#define STEPGRAD_EXPORT_H

#include "nn.h"

SG_PUBLIC_BEGIN_

enum { SG_MOST_EXPORTED = 32 }; /* the limit for each list of nodes */

/* Strings to include, such as the names of the classes. */
typedef struct sg_export_list {
    const char *name;
    const char *const *items;
    int64_t count;
} sg_export_list;

/* In C++, this stops a warning about each option that is left out. */
#if defined(__cplusplus) && __cplusplus >= 201402L
#define SG_OPTION_DEFAULT_ = {}
#else
#define SG_OPTION_DEFAULT_
#endif

/* Each `void *` is an sg_value * or an sg_tensor *. A list of them ends at its first NULL. */
typedef struct sg_export_options {
    void *inputs[SG_MOST_EXPORTED + 1] SG_OPTION_DEFAULT_;
    void *outputs[SG_MOST_EXPORTED + 1] SG_OPTION_DEFAULT_;
    void *state[SG_MOST_EXPORTED + 1][2] SG_OPTION_DEFAULT_; /* a leaf, and its next value */

    /* These three ask for a training step. */
    void *loss SG_OPTION_DEFAULT_;
    void *targets[SG_MOST_EXPORTED + 1] SG_OPTION_DEFAULT_;
    sg_optimizer *optimizer SG_OPTION_DEFAULT_;

    FILE *report SG_OPTION_DEFAULT_;        /* gets a line with the sizes of the RAM and the ROM */
    const char *comment SG_OPTION_DEFAULT_; /* for the top of the header */
    const sg_export_list *lists SG_OPTION_DEFAULT_;
    int64_t list_count SG_OPTION_DEFAULT_;
} sg_export_options;

/* For the path "out/net", it writes out/net.c and out/net.h. The graph does not change. */
int sg_export_at(const char *path, const sg_export_options *options, sg_site site);

SG_PUBLIC_END_
#endif
