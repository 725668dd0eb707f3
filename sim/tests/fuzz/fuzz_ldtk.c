/* A level of an LDtk project is imported under each kind of rule and played. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const layers[] = {"1", "2", "3"};
    static const char *const levels[] = {NULL, "1", "2", "Cave", "B/Cave"};
    const qs_import_request requests[] = {
        {.level = "1", .layers = layers, .layer_count = size % 4},
        {.level = levels[size % QS_COUNT(levels)],
         .solid = size % 3 ? "values:1,stone" : "property:solid"},
    };
    qs_fuzz_import(data, size, requests, QS_COUNT(requests));
    return 0;
}
