#include "base/select.h"

/* Each macro doubles a table by putting one more bit in front. */
#define PLACES1(...)   \
    {__VA_ARGS__},     \
    {                  \
        0, __VA_ARGS__ \
    }
#define PLACES2(...) PLACES1(__VA_ARGS__), PLACES1(1, __VA_ARGS__)
#define PLACES3(...) PLACES2(__VA_ARGS__), PLACES2(2, __VA_ARGS__)
#define PLACES4(...) PLACES3(__VA_ARGS__), PLACES3(3, __VA_ARGS__)
#define PLACES5(...) PLACES4(__VA_ARGS__), PLACES4(4, __VA_ARGS__)
#define PLACES6(...) PLACES5(__VA_ARGS__), PLACES5(5, __VA_ARGS__)
#define PLACES7(...) PLACES6(__VA_ARGS__), PLACES6(6, __VA_ARGS__)
const qs_eight_places qs_places_of_bits[256] = {PLACES7(0), PLACES7(7)};

#define COUNTS2(n) (n), (n) + 1, (n) + 1, (n) + 2
#define COUNTS4(n) COUNTS2(n), COUNTS2((n) + 1), COUNTS2((n) + 1), COUNTS2((n) + 2)
#define COUNTS6(n) COUNTS4(n), COUNTS4((n) + 1), COUNTS4((n) + 1), COUNTS4((n) + 2)
const uint8_t qs_counts_of_bits[256] = {COUNTS6(0), COUNTS6(1), COUNTS6(1), COUNTS6(2)};
