/* Learning rate schedules. Adam's first steps are based on few gradients, so warmup keeps them
 * small. The last steps are small again, so that the noise from single batches averages out. */
#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "stepgrad/nn.h"

static bool check(const char *name, int64_t step, int64_t steps)
{
    return (step >= 0 && steps >= 0) ||
           SG_FAIL((sg_call){.name = name},
                   "the step is %" PRId64 " of %" PRId64 ", and neither may be negative", step,
                   steps);
}

double sg_warmup_schedule(int64_t step, int64_t steps)
{
    if (!check("warmup_schedule", step, steps))
        return NAN;
    return step < steps ? (double)(step + 1) / (double)steps : 1;
}

double sg_cosine_schedule(int64_t step, int64_t steps)
{
    if (!check("cosine_schedule", step, steps))
        return NAN;
    return step < steps ? (1 + cos(acos(-1) * (double)step / (double)steps)) / 2 : 0;
}
