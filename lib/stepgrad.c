/* Connects the layers. A new graph gets a device for its tensors, and the debugger's hooks if an
 * environment variable asks for them. */
#include <stdlib.h>

#include "config.h"
#include "debug/hooks.h"
#include "kernels/device.h"
#include "runtime/runtime.h"

const char *sg_version(void)
{
    return PACKAGE_VERSION;
}

sg_graph *sg_graph_new(void)
{
    sg_graph *g = sg_graph_create();
    sg_call call = {g, NULL, "graph_new"};
    const char *name = getenv("STEPGRAD_DEVICE");
    bool chosen = name && name[0];
    if (g && sg_device_attach(call) && sg_grow_order(call) && sg_debugger_attach(call) &&
        (!chosen || sg_device_choose(call, name, "STEPGRAD_DEVICE")))
        return g;
    sg_graph_free(g);
    return NULL;
}
