/* What libFuzzer calls. FUZZ_TARGET names the target, and FUZZ_FILE where to put each input. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *target = getenv("FUZZ_TARGET"), *path = getenv("FUZZ_FILE");
    FILE *file = target && path ? fopen(path, "wb") : NULL;
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    run_target(target, path);
    return 0;
}
