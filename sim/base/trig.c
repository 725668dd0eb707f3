#include "base/trig.h"

#include <math.h>

/* Taylor series, nested: 1 - x^2/(n(n+1)) * (1 - x^2/((n+2)(n+3)) * ...). Within an eighth of a
 * turn, eight terms leave less than a rounding error. */
static double series(double square, const double factors[8])
{
    double sum = 1;
    for (int term = 7; term >= 0; term--)
        sum = 1 - square * factors[term] * sum;
    return sum;
}

qs_vec2 qs_direction(double degrees)
{
    static const double cosine_factors[8] = {1.0 / 2,  1.0 / 12,  1.0 / 30,  1.0 / 56,
                                             1.0 / 90, 1.0 / 132, 1.0 / 182, 1.0 / 240};
    static const double sine_factors[8] = {1.0 / 6,   1.0 / 20,  1.0 / 42,  1.0 / 72,
                                           1.0 / 110, 1.0 / 156, 1.0 / 210, 1.0 / 272};

    /* Reducing in degrees is exact, as fmod is. */
    double within_turn = fabs(degrees) < 360 ? degrees : fmod(degrees, 360);
    double quarters = floor(within_turn / 90 + 0.5);
    double x = (within_turn - 90 * quarters) * QS_RADIANS_PER_DEGREE;
    double cosine = series(x * x, cosine_factors);
    double sine = x * series(x * x, sine_factors);

    switch ((int)(quarters + 4) % 4) {
    case 0:
        return (qs_vec2){cosine, sine};
    case 1:
        return (qs_vec2){-sine, cosine};
    case 2:
        return (qs_vec2){-cosine, -sine};
    default:
        return (qs_vec2){sine, -cosine};
    }
}
