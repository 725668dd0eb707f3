/* GEOS decides whether figures touch; rational arithmetic settles its close calls. */
#include <gmp.h>

#include "base/vec.h"
#include "tests/support/figures.h"

static const double close_call = 1e-9;

static qs_verdict verdict_of(bool touching)
{
    return touching ? QS_TOUCHING : QS_APART;
}

static double distance(GEOSContextHandle_t geos, const GEOSGeometry *a, const GEOSGeometry *b)
{
    double result = NAN;
    GEOSDistance_r(geos, a, b, &result);
    return result;
}

double qs_figure_distance(const qs_figure *figure, qs_vec2 point)
{
    GEOSGeometry *dot = GEOSGeom_createPointFromXY_r(figure->geos, point.x, point.y);
    double outside = distance(figure->geos, figure->core, dot);
    double result = outside > 0 ? outside : -distance(figure->geos, figure->rim, dot);
    GEOSGeom_destroy_r(figure->geos, dot);
    return result - figure->def.radius;
}

qs_vec2 qs_figures_gap(const qs_figure *a, const qs_figure *b)
{
    qs_vec2 ends[2];
    GEOSCoordSequence *nearest = GEOSNearestPoints_r(a->geos, a->core, b->core);
    for (unsigned i = 0; i < 2; i++)
        GEOSCoordSeq_getXY_r(a->geos, nearest, i, &ends[i].x, &ends[i].y);
    GEOSCoordSeq_destroy_r(a->geos, nearest);
    return qs_sub(ends[1], ends[0]);
}

/* ---- Exact arithmetic ---- */

/* Adds (a - b)(c - d). */
static void add_product(mpq_t sum, double a, double b, double c, double d)
{
    mpq_t left, right, part;
    mpq_inits(left, right, part, NULL);
    mpq_set_d(left, a);
    mpq_set_d(part, b);
    mpq_sub(left, left, part);
    mpq_set_d(right, c);
    mpq_set_d(part, d);
    mpq_sub(right, right, part);
    mpq_mul(part, left, right);
    mpq_add(sum, sum, part);
    mpq_clears(left, right, part, NULL);
}

/* Adds the dot product of a - origin and b - origin. */
static void add_dot(mpq_t sum, qs_vec2 origin, qs_vec2 a, qs_vec2 b)
{
    add_product(sum, a.x, origin.x, b.x, origin.x);
    add_product(sum, a.y, origin.y, b.y, origin.y);
}

static bool exactly_within(qs_vec2 point, qs_vec2 from, qs_vec2 to, double radius_a,
                           double radius_b)
{
    mpq_t along, length, excess;
    mpq_inits(along, length, excess, NULL);
    add_dot(along, from, point, to);
    add_dot(length, from, to, to);
    qs_vec2 end = mpq_cmp(along, length) >= 0 ? to : from;
    add_dot(excess, end, point, point);
    if (mpq_sgn(along) > 0 && mpq_cmp(along, length) < 0) {
        mpq_mul(along, along, along);
        mpq_div(along, along, length);
        mpq_sub(excess, excess, along);
    }
    add_product(excess, radius_a, -radius_b, -radius_a, radius_b);
    bool within = mpq_sgn(excess) <= 0;
    mpq_clears(along, length, excess, NULL);
    return within;
}

static bool corner_reaches_edge(const qs_figure *a, const qs_figure *b)
{
    double reach = a->def.radius + b->def.radius + close_call;
    for (size_t i = 0; i < a->corner_count; i++) {
        qs_rect near = qs_rect_grow((qs_rect){a->corners[i], a->corners[i]}, reach);
        for (size_t j = 0; j < b->corner_count; j++) {
            qs_vec2 from = b->corners[j];
            qs_vec2 to = b->corners[(j + 1) % b->corner_count];
            if (qs_rects_meet(near, qs_rect_between(from, to)) &&
                exactly_within(a->corners[i], from, to, a->def.radius, b->def.radius))
                return true;
        }
    }
    return false;
}

/* ---- The narrowphases ---- */

/* Whether two unrounded geometries, the cores or rims of `a` and `b`, come within their radii. */
static bool within_radii(const qs_figure *a, const GEOSGeometry *of_a, const qs_figure *b,
                         const GEOSGeometry *of_b)
{
    double apart = distance(a->geos, of_a, of_b);
    double excess = apart - (a->def.radius + b->def.radius);
    if (apart == 0 || fabs(excess) > close_call)
        return excess <= 0;
    return corner_reaches_edge(a, b) || corner_reaches_edge(b, a);
}

qs_verdict qs_figures_solid(const qs_figure *a, const qs_figure *b)
{
    return verdict_of(within_radii(a, a->core, b, b->core));
}

static bool inside_buffer(const qs_figure *inner, const qs_figure *outer, double radius)
{
    GEOSGeometry *grown = GEOSBuffer_r(outer->geos, outer->core, radius, 8);
    GEOSGeometry *rim = GEOSBoundary_r(outer->geos, grown);
    bool inside = distance(outer->geos, grown, inner->core) == 0 &&
                  distance(outer->geos, rim, inner->core) > inner->def.radius;
    GEOSGeom_destroy_r(outer->geos, rim);
    GEOSGeom_destroy_r(outer->geos, grown);
    return inside;
}

/* Given that the solids touch: QS_APART if `inner` lies wholly within the outline of `outer`. */
static qs_verdict reaches_outline(const qs_figure *inner, const qs_figure *outer)
{
    double protrusion = -INFINITY;
    bool convex = qs_figure_is_convex(outer);
    for (size_t i = 0; i < inner->corner_count; i++) {
        double corner = qs_figure_distance(outer, inner->corners[i]);
        if (corner > close_call)
            return QS_TOUCHING;
        protrusion = qs_max(protrusion, corner + inner->def.radius);
    }
    if (outer->def.radius == 0)
        return verdict_of(within_radii(inner, inner->core, outer, outer->rim));
    if (convex)
        return fabs(protrusion) < close_call ? QS_UNDECIDED : verdict_of(protrusion > 0);
    /* A buffer's arcs are chords, so bracket the true outline between two. */
    if (inside_buffer(inner, outer, outer->def.radius * 0.97))
        return QS_APART;
    return inside_buffer(inner, outer, outer->def.radius * 1.03) ? QS_UNDECIDED : QS_TOUCHING;
}

qs_verdict qs_figures_outline(const qs_figure *a, const qs_figure *b)
{
    qs_verdict first = reaches_outline(a, b);
    qs_verdict second = reaches_outline(b, a);
    if (first == QS_APART || second == QS_APART)
        return QS_APART;
    return first == QS_TOUCHING ? second : first;
}

static bool has_vertices(const qs_figure *figure)
{
    return figure->def.shape == QS_BOX || figure->def.shape == QS_POLYGON;
}

static bool holds_a_vertex(const qs_figure *holder, const qs_figure *other)
{
    bool holds = false;
    for (size_t i = 0; i < other->corner_count && !holds; i++) {
        qs_figure vertex = {.def = qs_body_defaults()};
        vertex.def.position = other->corners[i];
        qs_figure_place(&vertex, holder->geos);
        double apart = distance(holder->geos, holder->core, vertex.core);
        holds = apart == 0 || (apart < close_call && corner_reaches_edge(&vertex, holder));
        qs_figure_release(&vertex);
    }
    return holds;
}

qs_verdict qs_figures_vertex(const qs_figure *a, const qs_figure *b)
{
    if (!has_vertices(a) || !has_vertices(b))
        return QS_TOUCHING;
    if (a->def.radius > 0 || b->def.radius > 0)
        return QS_UNDECIDED;
    return verdict_of(holds_a_vertex(a, b) || holds_a_vertex(b, a));
}
