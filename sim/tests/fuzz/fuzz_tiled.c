/* A Tiled map, in XML or JSON, is imported under each kind of rule and played. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const layers[] = {"1", "2", "3"};
    const qs_import_request requests[] = {
        {.layers = layers, .layer_count = size % 4},
        {.solid = size % 3 ? "shapes" : "property:solid"},
    };
    qs_fuzz_import(data, size, requests, QS_COUNT(requests));
    return 0;
}
