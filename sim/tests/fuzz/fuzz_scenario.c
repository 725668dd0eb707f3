/* A scenario is read, played under two broadphases, and audited. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    qs_error error = {0};
    qs_scenario *scenario = NULL;
    /* With no overrides, nothing can name a plugin. */
    if (qs_fuzz_accepted(qs_scenario_load(qs_fuzz_file(data, size), NULL, 0, &scenario, &error),
                         &error))
        qs_fuzz_accepted(qs_fuzz_play(scenario, size, &error), &error);
    qs_scenario_destroy(scenario);
    return 0;
}
