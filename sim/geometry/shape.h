/* The folder `geometry` has pure functions on two shapes: whether they overlap (overlap.h), how far
 * apart they are (distance.h), and when they first touch (toi.h). It knows nothing of a world.
 *
 * Every shape is a core of convex pieces, grown by a radius. A circle's core is one point. */
#ifndef QS_GEOMETRY_SHAPE_H
#define QS_GEOMETRY_SHAPE_H

#include "base/lanes.h"
#include "base/vec.h"

enum {
    QS_MOST_VERTICES = 10000
};

typedef struct qs_piece {
    uint32_t first, count; /* in the core's points */
    qs_rect box;
} qs_piece;

/* Its arrays follow it in memory, `points` first. The fields that every frame reads come last, to
 * share cache lines with them. */
typedef struct qs_core {
    double extent;       /* the distance to its furthest point */
    size_t sharers;      /* besides the first. A shared core is never turned */
    double least_width;  /* for a concave or large polygon, an estimate from below */
    double inner_radius; /* of the largest circle about its position in a piece; or negative */
    bool *inner;         /* the edge that leaves this point is a cut between two pieces */
    bool is_polygon;     /* or a box */
    uint8_t kind;        /* the qs_shape_kind that it was made from */
    uint16_t leaf_count, leaf_size; /* of the tree of its pieces (shape_tree.h), or 0 */
    double angle;
    qs_rect box;
    qs_piece *pieces;
    qs_vec2 *unturned;    /* `points` at angle 0 */
    uint32_t given_count; /* a polygon's vertices as given, if its outline leaves some out */
    uint32_t point_count, outline_count, piece_count;
    qs_vec2 *points; /* as turned: the outline, any pieces, then any given vertices */
} qs_core;

/* The boxes of its tree, which come after its pieces in memory. */
static inline qs_rect *qs_stored_boxes(const qs_core *core)
{
    return (qs_rect *)(core->pieces + core->piece_count);
}

/* Checking and splitting a large polygon is slow, and a spawner makes many of one. So the latest
 * ones are remembered by their vertices. Starts zeroed. */
enum {
    QS_CACHED_POLYGONS = 64
};

typedef struct qs_cached_polygon {
    qs_vec2 *points; /* as given */
    size_t point_count;
    qs_core *core;
} qs_cached_polygon;

typedef struct qs_polygon_cache {
    qs_cached_polygon entries[QS_CACHED_POLYGONS];
    size_t misses; /* each replaces the oldest entry */
} qs_polygon_cache;

void qs_polygon_cache_free(const qs_allocator *allocator, qs_polygon_cache *cache);

/* Makes the core of a body, at its angle; NULL for a circle. The caller frees it with
 * qs_core_release. `cache` may be NULL; with one, bodies that do not spin may share a core. */
qs_status qs_core_create(const qs_allocator *allocator, const qs_body_def *def,
                         qs_polygon_cache *cache, qs_core **core, qs_error *error);

/* What makes the same core again: the points of a polygon, a segment or a chain, or for a box its
 * corner at half of its extent. They last as long as the core. */
const qs_vec2 *qs_core_definition(const qs_core *core, uint32_t *count);

void qs_core_release(const qs_allocator *allocator, qs_core *core);

/* Replaces a shared core with a copy that can be turned. False when memory runs out. */
bool qs_core_make_private(const qs_allocator *allocator, qs_core **core);

void qs_core_turn(qs_core *core, double angle);

/* The same, for a caller that has the angle's qs_direction. */
void qs_core_turn_to(qs_core *core, double angle, qs_vec2 direction);

/* Starts to load the whole of a small core, which may be NULL. */
QS_INLINE void qs_prefetch_core(const qs_core *core)
{
    if (!core)
        return;
#pragma GCC unroll 6
    for (size_t offset = 0; offset < 384; offset += 64)
        __builtin_prefetch((const char *)core + offset);
}

/* The core of an upright rectangle, made without allocating. It must not be turned or copied. */
typedef struct qs_rect_core {
    qs_core core;
    qs_vec2 points[4];
    qs_piece piece;
    bool inner[4];
} qs_rect_core;

qs_core *qs_rect_core_fill(qs_rect_core *storage, qs_rect rect);

/* A shape in its place. */
typedef struct qs_shape {
    const qs_core *core; /* NULL for a circle */
    double radius;
    qs_vec2 position;
} qs_shape;

/* A run of vertices in its place: one convex piece, or a whole outline. */
typedef struct qs_hull {
    const qs_vec2 *points;
    const bool *inner;
    uint32_t count;
    qs_vec2 origin;
    qs_rect box;
} qs_hull;

static inline double qs_least_width(const qs_shape *shape)
{
    return 2 * shape->radius + (shape->core ? shape->core->least_width : 0);
}

/* The box around it. */
static inline qs_rect qs_box_of(const qs_shape *shape)
{
    qs_rect core = shape->core ? shape->core->box : (qs_rect){{0, 0}, {0, 0}};
    return qs_rect_shift(qs_rect_grow(core, shape->radius), shape->position);
}

static inline uint32_t qs_piece_count(const qs_shape *shape)
{
    return shape->core ? shape->core->piece_count : 1;
}

static inline qs_hull qs_point_hull(qs_vec2 point)
{
    static const qs_vec2 origin = {0, 0};
    static const bool inner = false;
    return (qs_hull){&origin, &inner, 1, point, {point, point}};
}

static inline qs_hull qs_piece_of(const qs_shape *shape, uint32_t index)
{
    const qs_core *core = shape->core;
    if (!core)
        return qs_point_hull(shape->position);
    const qs_piece *piece = &core->pieces[index];
    return (qs_hull){core->points + piece->first, core->inner + piece->first, piece->count,
                     shape->position, qs_rect_shift(piece->box, shape->position)};
}

static inline qs_hull qs_outline_of(const qs_shape *shape)
{
    const qs_core *core = shape->core;
    if (!core)
        return qs_point_hull(shape->position);
    return (qs_hull){core->points, core->inner, core->outline_count, shape->position,
                     qs_rect_shift(core->box, shape->position)};
}

static inline qs_vec2 qs_vertex(const qs_hull *hull, uint32_t index)
{
    return qs_add(hull->origin, hull->points[index]);
}

/* The end of the edge that leaves a vertex. A segment has two edges, and a point one. */
static inline qs_vec2 qs_vertex_after(const qs_hull *hull, uint32_t index)
{
    return qs_vertex(hull, index + 1 < hull->count ? index + 1 : 0);
}

/* Whether two boxes are further apart than `distance` along an axis. */
static inline bool qs_rects_beyond(qs_rect a, qs_rect b, double distance)
{
    return qs_max(qs_max(a.min.x - b.max.x, b.min.x - a.max.x),
                  qs_max(a.min.y - b.max.y, b.min.y - a.max.y)) > distance;
}

#endif
