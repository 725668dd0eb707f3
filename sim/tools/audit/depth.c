/* The shifts at which the shapes would still meet form a region around the origin, and the depth
 * is the distance to its border. Each pair of edges gives one cage for each stretch of the path,
 * and the border lies on those cages. */
#include "tools/audit/depth.h"

#include "base/trig.h"

enum {
    RAYS = 24,
    REFINEMENTS = 24,
    FEW_EDGES = 32,
    MOST_CAGES = 1 << 20
};

typedef struct region {
    qs_course *course;
    const qs_stretches *path;
    double radius; /* of both shapes */
    double range;  /* cages further than this from the origin are left out */
    QS_ARRAY(qs_cage) cages;
} region;

static qs_stroke turned(qs_stroke edge, qs_vec2 turn)
{
    return (qs_stroke){qs_rotate(edge.from, turn), qs_rotate(edge.to, turn)};
}

static void add_cage(region *shifts, qs_cage cage, const qs_cage *end)
{
    unsigned count = 1U << cage.dimensions;
    qs_rect box = {cage.corners[0], cage.corners[0]};
    for (unsigned i = 0; i < count; i++) {
        cage.corners[count + i] = end->corners[i % (1U << end->dimensions)];
        box = qs_rect_union(box, qs_rect_between(cage.corners[i], cage.corners[count + i]));
    }
    cage.dimensions++;
    if (qs_rects_meet(qs_rect_grow(box, shifts->radius + shifts->range), (qs_rect){0}) &&
        !QS_PUSH(&shifts->cages, cage))
        shifts->course->scratch.failed = true;
}

static void add_cages(region *shifts, const qs_stretch *stretch)
{
    const qs_silhouette *a = shifts->course->shapes[0], *b = shifts->course->shapes[1];
    qs_vec2 turns[2][2];
    for (size_t i = 0; i < 2; i++) {
        turns[i][0] = qs_direction(stretch->from.angles[i]);
        turns[i][1] = qs_direction(stretch->to.angles[i]);
    }
    qs_rect swept = qs_rect_grow(qs_rect_between(stretch->from.offset, stretch->to.offset),
                                 a->reach + shifts->radius + shifts->range);
    for (size_t i = 0; i < b->model.count && shifts->cages.count < MOST_CAGES; i++) {
        qs_stroke before = turned(b->model.items[i], turns[1][0]);
        qs_stroke after = turned(b->model.items[i], turns[1][1]);
        if (!qs_rects_meet(swept, qs_rect_union(qs_rect_between(before.from, before.to),
                                                qs_rect_between(after.from, after.to))))
            continue;
        for (size_t j = 0; j < a->model.count; j++) {
            qs_stroke edge = a->model.items[j];
            qs_cage end = qs_cage_of(turned(edge, turns[0][1]), after, stretch->to.offset);
            add_cage(shifts, qs_cage_of(turned(edge, turns[0][0]), before, stretch->from.offset),
                     &end);
        }
    }
}

static void gather_cages(region *shifts, double range)
{
    shifts->range = range;
    shifts->cages.count = 0;
    for (size_t i = 0; i < shifts->path->count; i++)
        add_cages(shifts, &shifts->path->items[i]);
}

/* ---- Convex shapes on a straight path: the region is convex, and the answer exact. ---- */

static double extent(const qs_silhouette *shape, qs_vec2 heading)
{
    double most = -INFINITY;
    for (size_t i = 0; i < shape->model.count; i++)
        most = qs_max(most, qs_max(qs_dot(shape->edges[i].from, heading),
                                   qs_dot(shape->edges[i].to, heading)));
    return most;
}

/* The shift that clears the shapes along `axis`, whichever way is shorter. */
static double shift_along(const region *shifts, qs_vec2 axis)
{
    const qs_stretch *stretch = &shifts->path->items[0];
    qs_silhouette *const *shapes = shifts->course->shapes;
    qs_vec2 on = qs_heading(axis), back = qs_negate(on);
    double from = qs_dot(stretch->from.offset, on), to = qs_dot(stretch->to.offset, on);
    return shifts->radius +
           qs_min(extent(shapes[1], on) + extent(shapes[0], back) - qs_min(from, to),
                  extent(shapes[1], back) + extent(shapes[0], on) + qs_max(from, to));
}

static qs_vec2 nearest_on_cages(const region *shifts)
{
    qs_vec2 nearest = {0, 0};
    double least = INFINITY;
    for (size_t k = 0; k < shifts->cages.count; k++) {
        const qs_cage *cage = &shifts->cages.items[k];
        for (unsigned i = 0; i < 1U << cage->dimensions; i++)
            for (unsigned bit = 1; bit < 1U << cage->dimensions; bit *= 2) {
                qs_stroke wire = {cage->corners[i & ~bit], cage->corners[i | bit]};
                qs_vec2 point = qs_stroke_nearest(wire, (qs_vec2){0, 0});
                if (qs_dot(point, point) < least) {
                    least = qs_dot(point, point);
                    nearest = point;
                }
            }
    }
    return nearest;
}

static double convex_depth(region *shifts)
{
    const qs_stretch *stretch = &shifts->path->items[0];
    qs_course_pose(shifts->course, stretch->from);
    size_t cages = shifts->course->shapes[0]->model.count * shifts->course->shapes[1]->model.count;
    gather_cages(shifts, cages < MOST_CAGES ? INFINITY : 16 * shifts->course->rounding);
    qs_vec2 move = qs_sub(stretch->to.offset, stretch->from.offset);
    double depth = qs_min(shift_along(shifts, qs_perpendicular(move)),
                          shift_along(shifts, nearest_on_cages(shifts)));
    for (size_t k = 0; k < 2; k++) {
        const qs_silhouette *shape = shifts->course->shapes[k];
        for (size_t i = 0; i < shape->model.count; i++) {
            qs_vec2 along = qs_sub(shape->edges[i].to, shape->edges[i].from);
            depth = qs_min(depth, shift_along(shifts, qs_perpendicular(along)));
        }
    }
    return depth;
}

/* ---- Anything else: rays from the origin, each to where it first leaves the region. ---- */

/* Away from the cages the shapes nest all along the path or nowhere, so one place will do. */
static bool still_nested(const region *shifts, qs_vec2 shift)
{
    qs_silhouette *const *shapes = shifts->course->shapes;
    return qs_silhouettes_nest(shapes[0], shapes[1],
                               qs_add(shifts->path->items[0].from.offset, shift));
}

static double way_out(const region *shifts, double degrees)
{
    qs_vec2 heading = qs_direction(degrees);
    qs_spells *spells = &shifts->course->scratch;
    spells->count = 0;
    for (size_t i = 0; i < shifts->cages.count; i++) {
        qs_spell spell = qs_cage_crossing(&shifts->cages.items[i], heading, shifts->radius);
        if (spell.to >= 0)
            qs_spells_add(spells, spell);
    }
    qs_spells_join(spells, 4 * shifts->course->rounding);
    double out = 0;
    for (size_t i = 0; i <= spells->count && out < shifts->range; i++) {
        double next = qs_min(i < spells->count ? spells->items[i].from : INFINITY, shifts->range);
        if (next > out &&
            (isinf(next) || !still_nested(shifts, qs_scale(heading, (out + next) / 2))))
            return out;
        out = i < spells->count ? spells->items[i].to : next;
    }
    return shifts->range;
}

static double shortest_way_out(const region *shifts, double known)
{
    double spread = 360.0 / RAYS, best = 0, least = INFINITY;
    for (int i = 0; i < RAYS && least > known; i++) {
        double length = way_out(shifts, i * spread);
        if (length < least) {
            least = length;
            best = i * spread;
        }
    }
    for (int i = 0; i < REFINEMENTS && least > known; i++) {
        spread /= 2;
        double left = way_out(shifts, best - spread), right = way_out(shifts, best + spread);
        if (qs_min(left, right) < least) {
            least = qs_min(left, right);
            best += left < right ? -spread : spread;
        }
    }
    return least;
}

/* Of a shape with many edges, such as a tile map, only those nearby are looked at first. */
static double searched_depth(region *shifts, double known)
{
    const qs_silhouette *a = shifts->course->shapes[0], *b = shifts->course->shapes[1];
    bool few = a->model.count + b->model.count <= FEW_EDGES;
    double range = few ? INFINITY : qs_max(a->reach, b->reach) / 256;
    qs_course_pose(shifts->course, shifts->path->items[0].from);
    for (;;) {
        gather_cages(shifts, range);
        double depth = shortest_way_out(shifts, known);
        if (!(depth >= range && isfinite(range) && range > 0))
            return depth;
        range *= 4;
    }
}

double qs_path_depth(qs_course *course, const qs_stretches *path, double known)
{
    const qs_silhouette *a = course->shapes[0], *b = course->shapes[1];
    region shifts = {.course = course, .path = path, .radius = a->radius + b->radius};
    bool straight = path->count == 1 && qs_stretch_turn(&path->items[0]) == 0;
    double depth =
        straight && a->convex && b->convex ? convex_depth(&shifts) : searched_depth(&shifts, known);
    free(shifts.cages.items);
    return qs_max(depth, known);
}
