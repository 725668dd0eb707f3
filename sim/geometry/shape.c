#include "geometry/shape.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "base/trig.h"
#include "geometry/distance.h"
#include "geometry/polygon.h"
#include "geometry/shape_tree.h"

enum {
    LEAST_VERTICES_TO_CACHE = 32
};

/* The tests take fourth powers of sizes, which must stay finite. */
static const double LARGEST_SIZE = 1e60;

static qs_status check_size(const char *what, double size, qs_error *error)
{
    if (size >= 0 && size <= LARGEST_SIZE)
        return QS_OK;
    return QS_FAIL(error, QS_INVALID, "%s is %g; it must be from 0 to %g", what, size,
                   LARGEST_SIZE);
}

static qs_status check_points(const qs_body_def *def, qs_error *error)
{
    size_t count = def->points ? def->point_count : 0;
    const char *way_out = count > QS_MOST_VERTICES ? "; split it into several bodies" : "";
    if (def->shape == QS_SEGMENT && count != 2)
        return QS_FAIL(error, QS_INVALID, "a segment has 2 points, not %zu", count);
    if (def->shape == QS_POLYGON && (count < 3 || count > QS_MOST_VERTICES))
        return QS_FAIL(error, QS_INVALID, "a polygon has from 3 to %d vertices, not %zu%s",
                       QS_MOST_VERTICES, count, way_out);
    if (def->shape == QS_CHAIN && (count < 2 || count > QS_MOST_VERTICES))
        return QS_FAIL(error, QS_INVALID, "a chain has from 2 to %d points, not %zu%s",
                       QS_MOST_VERTICES, count, way_out);
    for (size_t i = 0; i < count; i++) {
        QS_TRY(check_size("a point's distance along x", fabs(def->points[i].x), error));
        QS_TRY(check_size("a point's distance along y", fabs(def->points[i].y), error));
    }
    return QS_OK;
}

/* One block holds the core and its arrays. */
static size_t block_size(size_t points, uint32_t pieces)
{
    return sizeof(qs_core) + points * (2 * sizeof(qs_vec2) + sizeof(bool)) +
           pieces * sizeof(qs_piece) + 2 * sizeof(qs_rect) * qs_stored_leaf_count(pieces);
}

static void point_at_arrays(qs_core *core)
{
    core->points = (qs_vec2 *)(core + 1);
    core->unturned = core->points + core->point_count;
    core->pieces = (qs_piece *)(core->unturned + core->point_count);
    core->inner = (bool *)(qs_stored_boxes(core) + 2 * (size_t)core->leaf_count);
}

static qs_core *copy_core(const qs_allocator *allocator, const qs_core *original)
{
    size_t size = block_size(original->point_count, original->piece_count);
    qs_core *core = qs_allocate(allocator, 1, size);
    if (!core)
        return NULL;
    point_at_arrays(memcpy(core, original, size));
    core->sharers = 0;
    return core;
}

void qs_core_release(const qs_allocator *allocator, qs_core *core)
{
    if (core && core->sharers > 0)
        core->sharers--;
    else
        qs_free(allocator, core);
}

bool qs_core_make_private(const qs_allocator *allocator, qs_core **core)
{
    if (!*core || (*core)->sharers == 0)
        return true;
    qs_core *copy = copy_core(allocator, *core);
    if (!copy)
        return false;
    (*core)->sharers--;
    *core = copy;
    return true;
}

static qs_core *allocate(const qs_allocator *allocator, const qs_vec2 *outline, uint32_t count,
                         uint32_t extra, uint32_t pieces)
{
    qs_core *core = qs_allocate(allocator, 1, block_size((size_t)count + extra, pieces));
    if (!core)
        return NULL;
    core->outline_count = count;
    core->point_count = count + extra;
    core->piece_count = pieces;
    core->leaf_count = (uint16_t)qs_stored_leaf_count(pieces);
    point_at_arrays(core);
    memcpy(core->unturned, outline, count * sizeof *outline);
    for (uint32_t i = 0; i < count; i++)
        core->extent = qs_max(core->extent, qs_length(outline[i]));
    return core;
}

static qs_core *convex_core(const qs_allocator *allocator, const qs_vec2 *outline, uint32_t count,
                            uint32_t spare)
{
    qs_core *core = allocate(allocator, outline, count, spare, 1);
    if (core)
        core->pieces[0].count = count;
    return core;
}

static void copy_pieces(qs_core *core, const qs_split *split)
{
    const uint32_t *corners = split->corners;
    uint32_t first = core->outline_count;
    for (uint32_t piece = 0; piece < split->piece_count; piece++) {
        uint32_t size = split->sizes[piece];
        core->pieces[piece] = (qs_piece){.first = first, .count = size};
        for (uint32_t i = 0; i < size; i++) {
            core->unturned[first + i] = core->unturned[corners[i]];
            core->inner[first + i] =
                corners[(i + 1) % size] != (corners[i] + 1) % core->outline_count;
        }
        corners += size;
        first += size;
    }
}

static qs_core *concave_core(const qs_allocator *allocator, const qs_vec2 *outline, uint32_t count,
                             uint32_t spare)
{
    qs_split split;
    if (!qs_polygon_split(allocator, outline, count, &split))
        return NULL;
    qs_core *core =
        allocate(allocator, outline, count, split.corner_count + spare, split.piece_count);
    if (core)
        copy_pieces(core, &split);
    qs_free(allocator, split.corners);
    return core;
}

static qs_status polygon_core(const qs_allocator *allocator, const qs_body_def *def, qs_core **core,
                              qs_error *error)
{
    uint32_t count = (uint32_t)def->point_count;
    qs_vec2 *outline = qs_allocate(allocator, 1, count * sizeof *outline);
    if (!outline)
        return QS_OUT_OF_MEMORY(error);
    memcpy(outline, def->points, count * sizeof *outline);
    qs_status status = qs_polygon_clean(outline, &count, error);
    /* A vertex in the middle of an edge is no corner, but the `vertex` narrowphase counts it. */
    uint32_t given = count < def->point_count ? (uint32_t)def->point_count : 0;
    if (status == QS_OK)
        *core = qs_polygon_is_convex(outline, count)
                    ? convex_core(allocator, outline, count, given)
                    : concave_core(allocator, outline, count, given);
    if (*core && (*core)->piece_count == 0) { /* products of its coordinates have underflowed */
        qs_free(allocator, *core);
        *core = NULL;
        status =
            QS_FAIL(error, QS_INVALID,
                    "the polygon is too small or thin to split into convex pieces; enlarge it");
    }
    if (*core) {
        (*core)->given_count = given;
        memcpy((*core)->unturned + (*core)->point_count - given, def->points,
               given * sizeof *outline);
    }
    qs_free(allocator, outline);
    return status;
}

/* A box or segment with a side of zero is really a segment or a point. */
static qs_core *line_core(const qs_allocator *allocator, qs_vec2 from, qs_vec2 to)
{
    return convex_core(allocator, (qs_vec2[]){from, to}, qs_equal(from, to) ? 1 : 2, 0);
}

/* Each segment is a piece. The outline runs along the points and back, so that it encloses nothing.
 */
static qs_core *chain_core(const qs_allocator *allocator, const qs_vec2 *points, uint32_t count)
{
    uint32_t pieces = 0;
    for (uint32_t i = 1; i < count; i++)
        pieces += !qs_equal(points[i - 1], points[i]);
    if (pieces <= 1)
        return line_core(allocator, points[0], points[count - 1]);
    qs_core *core = allocate(allocator, points, count, count - 2 + 2 * pieces, pieces);
    if (!core)
        return NULL;
    for (uint32_t i = count - 2; i > 0; i--)
        core->unturned[core->outline_count++] = points[i];
    for (uint32_t i = 1, piece = 0; i < count; i++) {
        if (qs_equal(points[i - 1], points[i]))
            continue;
        uint32_t first = core->outline_count + 2 * piece;
        core->pieces[piece++] = (qs_piece){.first = first, .count = 2};
        memcpy(&core->unturned[first], &points[i - 1], 2 * sizeof *points);
    }
    return core;
}

static qs_core *box_core(const qs_allocator *allocator, qs_vec2 extent)
{
    qs_vec2 half = qs_scale(extent, 0.5);
    if (half.x == 0 || half.y == 0)
        return line_core(allocator, qs_negate(half), half);
    return convex_core(
        allocator, (qs_vec2[]){qs_negate(half), {half.x, -half.y}, half, {-half.x, half.y}}, 4, 0);
}

/* A box in two registers. */
typedef struct xy_box {
    qs_xy min, max;
} xy_box;

/* Copying a qs_rect that was only just written would stall the processor. */
QS_INLINE void put_box(qs_rect *rect, xy_box box)
{
    rect->min.x = box.min[0];
    rect->min.y = box.min[1];
    rect->max.x = box.max[0];
    rect->max.y = box.max[1];
}

/* Turns a run of points, and returns the box around them. */
QS_INLINE xy_box turn_points(const qs_core *core, uint32_t first, uint32_t count, qs_vec2 turn)
{
    const qs_vec2 *unturned = core->unturned + first;
    qs_vec2 *points = core->points + first;
    qs_xy min = {INFINITY, INFINITY};
    qs_xy max = -min;
    for (uint32_t i = 0; i < count; i++) {
        qs_vec2 point = unturned[i];
        qs_xy turned = point.x * (qs_xy){turn.x, turn.y} + point.y * (qs_xy){-turn.y, turn.x};
        memcpy(&points[i], &turned, sizeof turned);
        min = qs_xy_min(min, turned);
        max = qs_xy_max(max, turned);
    }
    return (xy_box){min, max};
}

/* The points after the outline. A convex core's one piece is its outline. */
static void turn_other_points(qs_core *core, qs_vec2 turn)
{
    for (qs_piece *piece = core->pieces; piece < core->pieces + core->piece_count; piece++)
        if (piece->first)
            put_box(&piece->box, turn_points(core, piece->first, piece->count, turn));
    turn_points(core, core->point_count - core->given_count, core->given_count, turn);
    if (core->leaf_count > 0)
        qs_store_tree(core);
}

QS_INLINE void set_angle(qs_core *core, double angle, qs_vec2 turn)
{
    xy_box box = turn_points(core, 0, core->outline_count, turn);
    core->angle = angle;
    put_box(&core->box, box);
    put_box(&core->pieces->box, box);
    if (core->point_count > core->outline_count)
        turn_other_points(core, turn);
}

void qs_core_turn_to(qs_core *core, double angle, qs_vec2 direction)
{
    QS_ASSERT(core->angle == angle || core->sharers == 0);
    if (core->angle != angle)
        set_angle(core, angle, direction);
}

void qs_core_turn(qs_core *core, double angle)
{
    if (core->angle != angle)
        qs_core_turn_to(core, angle, qs_direction(angle));
}

static double least_convex_width(const qs_vec2 *points, uint32_t count)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        qs_vec2 normal = qs_edge_normal(points[i], points[(i + 1) % count]);
        double width = 0;
        for (uint32_t j = 0; j < count; j++)
            width = qs_max(width, qs_dot(qs_sub(points[i], points[j]), normal));
        least = qs_min(least, width);
    }
    return least;
}

static double least_width(const qs_core *core)
{
    if (core->is_polygon && core->piece_count == 1 && core->outline_count < LEAST_VERTICES_TO_CACHE)
        return least_convex_width(core->unturned, core->outline_count);
    double twice_area = 0;
    double perimeter = 0;
    const qs_vec2 *points = core->unturned;
    for (uint32_t i = 0; i < core->outline_count; i++) {
        qs_vec2 next = points[i + 1 < core->outline_count ? i + 1 : 0];
        twice_area += qs_cross(qs_sub(points[i], points[0]), qs_sub(next, points[0]));
        perimeter += qs_length(qs_sub(next, points[i]));
    }
    return core->is_polygon && perimeter > 0 ? twice_area / perimeter : 0;
}

static qs_status make_core(const qs_allocator *allocator, const qs_body_def *def, qs_core **core,
                           qs_error *error)
{
    *core = NULL;
    QS_TRY(check_size("the radius", def->radius, error));
    switch (def->shape) {
    case QS_CIRCLE:
        return QS_OK;
    case QS_BOX:
        QS_TRY(check_size("the box's width", def->extent.x, error));
        QS_TRY(check_size("the box's height", def->extent.y, error));
        *core = box_core(allocator, def->extent);
        break;
    case QS_POLYGON:
        QS_TRY(check_points(def, error));
        QS_TRY(polygon_core(allocator, def, core, error));
        break;
    case QS_SEGMENT:
        QS_TRY(check_points(def, error));
        *core = line_core(allocator, def->points[0], def->points[1]);
        break;
    case QS_CHAIN:
        QS_TRY(check_points(def, error));
        *core = chain_core(allocator, def->points, (uint32_t)def->point_count);
        break;
    default:
        return QS_FAIL(error, QS_INVALID, "unknown shape %d", (int)def->shape);
    }
    if (!*core)
        return QS_OUT_OF_MEMORY(error);
    (*core)->is_polygon = def->shape == QS_BOX || def->shape == QS_POLYGON;
    (*core)->kind = (uint8_t)def->shape;
    (*core)->least_width = least_width(*core);
    set_angle(*core, def->angle, qs_direction(def->angle));
    (*core)->inner_radius = qs_inner_radius(&(qs_shape){*core, 0, {0, 0}});
    return QS_OK;
}

const qs_vec2 *qs_core_definition(const qs_core *core, uint32_t *count)
{
    uint32_t outline = core->outline_count;
    *count = core->kind == QS_BOX ? 1 : core->given_count ? core->given_count : outline;
    if (core->kind == QS_BOX)
        return &core->unturned[outline / 2];
    if (core->kind == QS_CHAIN && core->piece_count > 1)
        *count = outline / 2 + 1;
    return core->given_count ? core->unturned + core->point_count - *count : core->unturned;
}

/* ---- Polygons that are used again ---- */

static void forget(const qs_allocator *allocator, const qs_cached_polygon *entry)
{
    qs_free(allocator, entry->points);
    qs_core_release(allocator, entry->core);
}

void qs_polygon_cache_free(const qs_allocator *allocator, qs_polygon_cache *cache)
{
    for (size_t i = 0; i < QS_CACHED_POLYGONS; i++)
        forget(allocator, &cache->entries[i]);
}

static qs_status remember_polygon(const qs_allocator *allocator, const qs_body_def *def,
                                  qs_cached_polygon *entry, qs_error *error)
{
    forget(allocator, entry);
    *entry =
        (qs_cached_polygon){qs_allocate(allocator, 1, def->point_count * sizeof(qs_vec2)), 0, NULL};
    if (!entry->points)
        return QS_OUT_OF_MEMORY(error);
    memcpy(entry->points, def->points, def->point_count * sizeof(qs_vec2));
    QS_TRY(make_core(allocator, def, &entry->core, error));
    entry->point_count = def->point_count;
    return QS_OK;
}

static bool has_same_points(const qs_cached_polygon *entry, const qs_body_def *def)
{
    for (size_t i = 0; entry->point_count == def->point_count && i < def->point_count; i++)
        if (!qs_equal(entry->points[i], def->points[i]))
            return false;
    return entry->point_count == def->point_count;
}

static qs_status cached_polygon_core(const qs_allocator *allocator, const qs_body_def *def,
                                     qs_polygon_cache *cache, qs_core **core, qs_error *error)
{
    size_t at = 0;
    while (at < QS_CACHED_POLYGONS && !has_same_points(&cache->entries[at], def))
        at++;
    if (at == QS_CACHED_POLYGONS) {
        at = cache->misses++ % QS_CACHED_POLYGONS;
        QS_TRY(remember_polygon(allocator, def, &cache->entries[at], error));
    }
    qs_core *cached = cache->entries[at].core;
    bool shares = def->spin == 0 && def->angle == cached->angle;
    cached->sharers += shares;
    *core = shares ? cached : copy_core(allocator, cached);
    if (!*core)
        return QS_OUT_OF_MEMORY(error);
    qs_core_turn(*core, def->angle);
    return QS_OK;
}

qs_status qs_core_create(const qs_allocator *allocator, const qs_body_def *def,
                         qs_polygon_cache *cache, qs_core **core, qs_error *error)
{
    if (!cache || def->shape != QS_POLYGON || def->point_count < LEAST_VERTICES_TO_CACHE)
        return make_core(allocator, def, core, error);
    *core = NULL;
    QS_TRY(check_size("the radius", def->radius, error));
    QS_TRY(check_points(def, error));
    return cached_polygon_core(allocator, def, cache, core, error);
}

qs_core *qs_rect_core_fill(qs_rect_core *storage, qs_rect rect)
{
    *storage = (qs_rect_core){
        .points = {rect.min, {rect.max.x, rect.min.y}, rect.max, {rect.min.x, rect.max.y}},
        .piece = {0, 4, rect}};
    storage->core =
        (qs_core){.points = storage->points,
                  .unturned = storage->points,
                  .inner = storage->inner,
                  .pieces = &storage->piece,
                  .outline_count = 4,
                  .point_count = 4,
                  .piece_count = 1,
                  .is_polygon = true,
                  .extent = qs_length(qs_upper(rect.max, qs_negate(rect.min))),
                  .least_width = qs_min(rect.max.x - rect.min.x, rect.max.y - rect.min.y),
                  .box = rect};
    return &storage->core;
}
