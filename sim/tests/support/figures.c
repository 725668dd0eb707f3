#include "tests/support/figures.h"

#include <string.h>

#include "tests/support/worlds.h"

/* ---- Making figures ---- */

static GEOSGeometry *geometry_of(GEOSContextHandle_t geos, const qs_vec2 *points, size_t count)
{
    if (count == 1)
        return GEOSGeom_createPointFromXY_r(geos, points[0].x, points[0].y);
    unsigned length = count == 2 ? 2 : (unsigned)count + 1;
    GEOSCoordSequence *sequence = GEOSCoordSeq_create_r(geos, length, 2);
    for (unsigned i = 0; i < length; i++) {
        qs_vec2 point = points[i < count ? i : 0];
        GEOSCoordSeq_setXY_r(geos, sequence, i, point.x, point.y);
    }
    if (count == 2)
        return GEOSGeom_createLineString_r(geos, sequence);
    return GEOSGeom_createPolygon_r(geos, GEOSGeom_createLinearRing_r(geos, sequence), NULL, 0);
}

bool qs_figure_is_simple(GEOSContextHandle_t geos, const qs_vec2 *points, size_t count)
{
    GEOSGeometry *polygon = geometry_of(geos, points, count);
    bool simple = GEOSisValid_r(geos, polygon) == 1;
    GEOSGeom_destroy_r(geos, polygon);
    return simple;
}

static qs_vec2 snap(qs_vec2 point, bool on_lattice)
{
    return on_lattice ? (qs_vec2){round(point.x), round(point.y)} : point;
}

/* Points in any order make hooks and slivers; points in order of angle make stars. */
static size_t draw_ring(qs_random *random, bool on_lattice, qs_vec2 *ring)
{
    bool star = qs_test_one_in(random, 2);
    size_t count = 3 + qs_random_below(random, star ? 8 : 5);
    double turn = (qs_test_one_in(random, 2) ? 2 : -2) * M_PI / (double)count;
    for (size_t i = 0; i < count; i++) {
        qs_vec2 spoke = {cos(turn * (double)i), sin(turn * (double)i)};
        qs_vec2 point =
            star ? qs_scale(spoke, qs_random_between(random, 1, 7)) : qs_test_vector(random, 5);
        ring[i] = snap(point, on_lattice);
    }
    return count;
}

qs_figure qs_figure_random_polygon(GEOSContextHandle_t geos, qs_random *random, bool on_lattice)
{
    qs_vec2 ring[QS_FIGURE_POINTS];
    size_t count;
    do
        count = draw_ring(random, on_lattice, ring);
    while (!qs_figure_is_simple(geos, ring, count));

    qs_figure figure = {.def = qs_body_defaults()};
    figure.def.shape = QS_POLYGON;
    for (size_t i = 0; i < count; i++) {
        qs_vec2 middle = qs_scale(qs_add(ring[i], ring[(i + 1) % count]), 0.5);
        figure.points[figure.def.point_count++] = ring[i];
        if (qs_test_one_in(random, 10))
            figure.points[figure.def.point_count++] = ring[i];
        if (qs_test_one_in(random, 10))
            figure.points[figure.def.point_count++] = middle;
    }
    return figure;
}

static qs_figure random_core(GEOSContextHandle_t geos, qs_random *random, bool on_lattice)
{
    qs_figure figure = {.def = qs_body_defaults()};
    switch (qs_random_below(random, 5)) {
    case 0:
        figure.def.shape = QS_CIRCLE;
        return figure;
    case 1:
        figure.def.shape = QS_BOX;
        figure.def.extent = snap(qs_add(qs_test_vector(random, 4), (qs_vec2){4, 4}), on_lattice);
        return figure;
    case 2:
        figure.def.shape = QS_SEGMENT;
        figure.def.point_count = 2;
        figure.points[0] = figure.points[1] = snap(qs_test_vector(random, 4), on_lattice);
        if (!qs_test_one_in(random, 8))
            figure.points[1] = snap(qs_test_vector(random, 4), on_lattice);
        return figure;
    default:
        return qs_figure_random_polygon(geos, random, on_lattice);
    }
}

qs_figure qs_figure_random(GEOSContextHandle_t geos, qs_random *random, bool on_lattice)
{
    qs_figure figure = random_core(geos, random, on_lattice);
    bool rounded = qs_random_below(random, 4) < (figure.def.shape == QS_CIRCLE ? 3 : 1);
    if (rounded)
        figure.def.radius =
            on_lattice ? 1 + qs_random_below(random, 4) : qs_random_between(random, 0.1, 4);
    if (qs_test_one_in(random, 2))
        figure.def.angle = on_lattice ? 90.0 * qs_random_below(random, 9) - 360
                                      : qs_random_between(random, -720, 720);
    figure.def.position = snap(qs_test_vector(random, 5), on_lattice);
    return figure;
}

qs_body_def qs_figure_def(const qs_figure *figure)
{
    qs_body_def def = figure->def;
    def.points = def.point_count ? figure->points : NULL;
    return def;
}

void qs_figure_print(const qs_figure *figure)
{
    const qs_body_def *def = &figure->def;
    print_error("shape %d at (%.17g, %.17g), angle %.17g, radius %.17g, extent (%.17g, %.17g)",
                (int)def->shape, def->position.x, def->position.y, def->angle, def->radius,
                def->extent.x, def->extent.y);
    for (size_t i = 0; i < def->point_count; i++)
        print_error(" {%.17g, %.17g}", figure->points[i].x, figure->points[i].y);
    print_error("\n");
}

/* ---- Placing them ---- */

/* A flat box is a segment, and a segment of no length is a point: GEOS wants them so. */
static size_t local_corners(const qs_figure *figure, qs_vec2 *corners)
{
    qs_vec2 half = qs_scale(figure->def.extent, 0.5);
    size_t count = figure->def.point_count;
    memcpy(corners, figure->points, sizeof figure->points);
    if (figure->def.shape == QS_CIRCLE) {
        corners[0] = (qs_vec2){0, 0};
        return 1;
    }
    if (figure->def.shape == QS_BOX) {
        count = 0;
        corners[count++] = qs_negate(half);
        if (half.x > 0 && half.y > 0)
            corners[count++] = (qs_vec2){half.x, -half.y};
        corners[count++] = half;
        if (half.x > 0 && half.y > 0)
            corners[count++] = (qs_vec2){-half.x, half.y};
    }
    return count == 2 && qs_equal(corners[0], corners[1]) ? 1 : count;
}

void qs_figure_place(qs_figure *figure, GEOSContextHandle_t geos)
{
    double radians = figure->def.angle * M_PI / 180;
    qs_vec2 turn = snap((qs_vec2){cos(radians), sin(radians)}, fmod(figure->def.angle, 90) == 0);
    figure->geos = geos;
    figure->corner_count = local_corners(figure, figure->corners);
    for (size_t i = 0; i < figure->corner_count; i++)
        figure->corners[i] = qs_add(figure->def.position, qs_rotate(figure->corners[i], turn));
    figure->core = geometry_of(geos, figure->corners, figure->corner_count);
    figure->rim = GEOSGeom_clone_r(
        geos, figure->corner_count > 2 ? GEOSGetExteriorRing_r(geos, figure->core) : figure->core);
}

void qs_figure_release(qs_figure *figure)
{
    GEOSGeom_destroy_r(figure->geos, figure->core);
    GEOSGeom_destroy_r(figure->geos, figure->rim);
}

bool qs_figure_is_convex(const qs_figure *figure)
{
    bool left = false;
    bool right = false;
    for (size_t i = 0; i < figure->corner_count; i++) {
        qs_vec2 from = figure->corners[i];
        qs_vec2 edge = qs_sub(figure->corners[(i + 1) % figure->corner_count], from);
        for (size_t j = 0; j < figure->corner_count; j++) {
            double side = qs_cross(edge, qs_sub(figure->corners[j], from));
            left |= side > 1e-9;
            right |= side < -1e-9;
        }
    }
    return !(left && right);
}
