/* Random shapes, and what GEOS and exact arithmetic say about them. */
#ifndef QS_TESTS_FIGURES_H
#define QS_TESTS_FIGURES_H

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include "base/random.h"
#include "quadsweep.h"

enum {
    QS_FIGURE_POINTS = 32
};

/* A shape is its core (a point, a segment or a polygon) grown by def.radius. */
typedef struct qs_figure {
    qs_body_def def;
    qs_vec2 points[QS_FIGURE_POINTS];

    /* Set by qs_figure_place. */
    GEOSContextHandle_t geos;
    qs_vec2 corners[QS_FIGURE_POINTS];
    size_t corner_count;
    GEOSGeometry *core, *rim;
} qs_figure;

typedef enum qs_verdict {
    QS_APART,
    QS_TOUCHING,
    QS_UNDECIDED /* too close for an approximation, or not defined */
} qs_verdict;

/* On the lattice every number is a small multiple of a half, and every turn a right angle. */
qs_figure qs_figure_random(GEOSContextHandle_t geos, qs_random *random, bool on_lattice);
qs_figure qs_figure_random_polygon(GEOSContextHandle_t geos, qs_random *random, bool on_lattice);
bool qs_figure_is_simple(GEOSContextHandle_t geos, const qs_vec2 *points, size_t count);

/* The definition points into the figure. */
qs_body_def qs_figure_def(const qs_figure *figure);
void qs_figure_print(const qs_figure *figure);

/* The functions below need placed figures. Release each one afterwards. */
void qs_figure_place(qs_figure *figure, GEOSContextHandle_t geos);
void qs_figure_release(qs_figure *figure);

bool qs_figure_is_convex(const qs_figure *figure);

/* From the shape's outline, negative inside. Exact outside, and inside a convex shape. */
double qs_figure_distance(const qs_figure *figure, qs_vec2 point);

/* The shortest way from a's core to b's. */
qs_vec2 qs_figures_gap(const qs_figure *a, const qs_figure *b);

/* What each narrowphase should say. The last two assume that the solids touch. */
qs_verdict qs_figures_solid(const qs_figure *a, const qs_figure *b);
qs_verdict qs_figures_outline(const qs_figure *a, const qs_figure *b);
qs_verdict qs_figures_vertex(const qs_figure *a, const qs_figure *b);

#endif
