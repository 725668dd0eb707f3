#include "base/random.h"

#include <math.h>

qs_random qs_random_stream(uint64_t seed, const char *name)
{
    uint64_t state = qs_mix(seed + 1);
    for (; *name; name++)
        state = qs_mix(state + (unsigned char)*name);
    return (qs_random){state};
}

uint64_t qs_random_bits(qs_random *random)
{
    random->state += 0x9e3779b97f4a7c15;
    return qs_mix(random->state);
}

uint32_t qs_random_below(qs_random *random, uint32_t count)
{
    return (uint32_t)((qs_random_bits(random) >> 32) * count >> 32);
}

double qs_random_between(qs_random *random, double low, double high)
{
    return low + (high - low) * ((double)(qs_random_bits(random) >> 11) * 0x1p-53);
}

/* Raises high / low to a random power, one binary digit at a time: square roots are correctly
 * rounded everywhere, and pow is not. */
double qs_random_log_between(qs_random *random, double low, double high)
{
    uint64_t digits = qs_random_bits(random);
    double root = high / low;
    double value = low;
    for (int digit = 0; digit < 24; digit++) {
        root = sqrt(root);
        if (digits >> digit & 1)
            value *= root;
    }
    return value;
}
