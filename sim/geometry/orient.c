/* Floating-point expansions (Dekker 1971, Shewchuk 1997): a number is held without error as a sum
 * of doubles that do not overlap, smallest first. */
#include "geometry/orient.h"

typedef struct two_part {
    double high, low;
} two_part;

typedef struct expansion {
    double parts[16];
    int count;
} expansion;

static two_part exact_sum(double a, double b)
{
    double sum = a + b;
    double from_b = sum - a;
    return (two_part){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Halves of 26 bits, whose products need no rounding. */
static two_part halves(double value)
{
    double scaled = value * (0x1p27 + 1);
    double high = scaled - (scaled - value);
    return (two_part){high, value - high};
}

static void add_value(expansion *total, double value)
{
    int kept = 0;
    for (int i = 0; i < total->count; i++) {
        two_part sum = exact_sum(value, total->parts[i]);
        value = sum.high;
        if (sum.low != 0)
            total->parts[kept++] = sum.low;
    }
    if (value != 0)
        total->parts[kept++] = value;
    total->count = kept;
}

static void add_product(expansion *total, double a, double b)
{
    if (a == 0 || b == 0)
        return;
    two_part x = halves(a);
    two_part y = halves(b);
    double product = a * b;
    add_value(total, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low);
    add_value(total, product);
}

static void add_products(expansion *total, two_part a, two_part b)
{
    add_product(total, a.low, b.low);
    add_product(total, a.low, b.high);
    add_product(total, a.high, b.low);
    add_product(total, a.high, b.high);
}

int qs_orient_exactly(qs_vec2 from, qs_vec2 to, qs_vec2 point)
{
    expansion total;
    total.count = 0;
    add_products(&total, exact_sum(to.x, -from.x), exact_sum(point.y, -from.y));
    add_products(&total, exact_sum(from.y, -to.y), exact_sum(point.x, -from.x));
    if (total.count == 0)
        return 0;
    return total.parts[total.count - 1] > 0 ? 1 : -1;
}

bool qs_segments_meet(qs_vec2 a, qs_vec2 b, qs_vec2 c, qs_vec2 d)
{
    /* The boxes settle the case in which all four points are on one line. */
    return qs_rects_meet(qs_rect_between(a, b), qs_rect_between(c, d)) &&
           qs_orient(a, b, c) * qs_orient(a, b, d) <= 0 &&
           qs_orient(c, d, a) * qs_orient(c, d, b) <= 0;
}
