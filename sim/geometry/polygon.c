#include "geometry/polygon.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/orient.h"
#include "geometry/shape_tree.h"

/* ---- Cleaning ---- */

static bool is_on_segment(qs_vec2 from, qs_vec2 point, qs_vec2 to)
{
    return qs_segments_meet(from, to, point, point);
}

static uint32_t drop_idle_vertices(qs_vec2 *points, uint32_t count)
{
    uint32_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (end > 0 && qs_equal(points[end - 1], points[i]))
            continue;
        if (end > 1 && is_on_segment(points[end - 2], points[end - 1], points[i]))
            end--;
        points[end++] = points[i];
    }
    /* The same again, where the outline closes. */
    uint32_t first = 0;
    while (end - first >= 3) {
        if (is_on_segment(points[end - 2], points[end - 1], points[first]))
            end--;
        else if (is_on_segment(points[end - 1], points[first], points[first + 1]))
            first++;
        else
            break;
    }
    memmove(points, points + first, (end - first) * sizeof *points);
    return end - first;
}

static int turn_at(const qs_vec2 *points, uint32_t count, uint32_t i)
{
    return qs_orient(points[(i + count - 1) % count], points[i], points[(i + 1) % count]);
}

static bool has_area(const qs_vec2 *points, uint32_t count)
{
    for (uint32_t i = 2; i < count; i++)
        if (qs_orient(points[0], points[1], points[i]) != 0)
            return true;
    return false;
}

/* The first later edge that meets this one, other than its neighbours; or 0. */
static uint32_t find_crossing(const qs_shape_tree *tree, const qs_vec2 *points, uint32_t edge)
{
    uint32_t count = tree->items;
    qs_vec2 a = points[edge];
    qs_vec2 b = points[edge + 1];
    qs_rect box = qs_rect_between(a, b);
    QS_EACH_ALONG (i, tree, edge + 2, a, b) {
        qs_vec2 c = points[i];
        qs_vec2 d = points[i + 1 < count ? i + 1 : 0];
        if (qs_rects_meet(box, qs_rect_between(c, d)) && (edge > 0 || i + 1 < count) &&
            qs_segments_meet(a, b, c, d))
            return i;
    }
    return 0;
}

static qs_status check_simple(const qs_vec2 *points, uint32_t count, qs_error *error)
{
    qs_tree_memory tree_memory;
    qs_shape_tree tree =
        qs_tree_of_edges(&(qs_hull){.points = points, .count = count}, count, &tree_memory);
    for (uint32_t edge = 0; edge + 2 < count; edge++) {
        uint32_t other = find_crossing(&tree, points, edge);
        if (other == 0)
            continue;
        qs_vec2 a = points[edge];
        qs_vec2 b = points[edge + 1];
        qs_vec2 c = points[other];
        qs_vec2 d = points[(other + 1) % count];
        return QS_FAIL(error, QS_INVALID,
                       "the polygon crosses or touches itself: the edge from [%g, %g] to "
                       "[%g, %g] meets the edge from [%g, %g] to [%g, %g]; list the "
                       "vertices in order around the outline",
                       a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y);
    }
    return QS_OK;
}

static void wind_positively(qs_vec2 *points, uint32_t count)
{
    /* A leftmost vertex is convex, so it turns the way that the whole outline does. */
    uint32_t leftmost = 0;
    for (uint32_t i = 1; i < count; i++)
        if (points[i].x < points[leftmost].x)
            leftmost = i;
    if (turn_at(points, count, leftmost) > 0)
        return;
    for (uint32_t i = 0, j = count - 1; i < j; i++, j--) {
        qs_vec2 swapped = points[i];
        points[i] = points[j];
        points[j] = swapped;
    }
}

qs_status qs_polygon_clean(qs_vec2 *points, uint32_t *count, qs_error *error)
{
    *count = drop_idle_vertices(points, *count);
    if (*count < 3 || !has_area(points, *count))
        return QS_FAIL(error, QS_INVALID,
                       "the polygon has no area; give three vertices that are not on one line, "
                       "or use a segment");
    QS_TRY(check_simple(points, *count, error));
    wind_positively(points, *count);
    return QS_OK;
}

bool qs_polygon_is_convex(const qs_vec2 *points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (turn_at(points, count, i) < 0)
            return false;
    return true;
}

/* ---- Splitting, by clipping ears ---- */

/* What is left of the outline, as a doubly linked list. */
typedef struct vertex_ring {
    const qs_vec2 *points;
    uint32_t *before, *after;
    uint32_t count;
    const qs_shape_tree *tree;
} vertex_ring;

/* A clipped vertex keeps its links, but nothing links back to it. */
static bool is_left(const vertex_ring *left, uint32_t vertex)
{
    return left->after[left->before[vertex]] == vertex;
}

static bool is_ear(const vertex_ring *left, uint32_t tip)
{
    qs_vec2 a = left->points[left->before[tip]];
    qs_vec2 b = left->points[tip];
    qs_vec2 c = left->points[left->after[tip]];
    if (left->count < 3 || qs_orient(a, b, c) <= 0)
        return false;
    qs_rect box = qs_rect_union(qs_rect_between(a, b), (qs_rect){c, c});
    QS_EACH_IN_TREE (i, left->tree, 0, qs_box_meets_triangle, ((qs_vec2[]){a, b, c})) {
        qs_vec2 p = left->points[i];
        bool is_corner = i == left->before[tip] || i == tip || i == left->after[tip];
        if (qs_rects_meet(box, (qs_rect){p, p}) && !is_corner && is_left(left, i) &&
            qs_orient(a, b, p) >= 0 && qs_orient(b, c, p) >= 0 && qs_orient(c, a, p) >= 0)
            return false;
    }
    return true;
}

static bool stays_convex(const qs_vec2 *points, const uint32_t *piece, uint32_t size, uint32_t next)
{
    return qs_orient(points[piece[size - 2]], points[piece[size - 1]], points[next]) >= 0 &&
           qs_orient(points[next], points[piece[0]], points[piece[1]]) >= 0;
}

/* Clips the ear at `tip`, and the ears that follow it for as long as together they are convex. */
static void clip_fan(vertex_ring *left, uint32_t tip, qs_split *split)
{
    uint32_t *piece = split->corners + split->corner_count;
    uint32_t apex = left->before[tip];
    uint32_t size = 0;
    piece[size++] = apex;
    piece[size++] = tip;
    do {
        tip = left->after[tip];
        left->after[apex] = tip;
        left->before[tip] = apex;
        left->count--;
        piece[size++] = tip;
    } while (stays_convex(left->points, piece, size, left->after[tip]) && is_ear(left, tip));
    split->sizes[split->piece_count++] = size;
    split->corner_count += size;
}

bool qs_polygon_split(const qs_allocator *allocator, const qs_vec2 *points, uint32_t count,
                      qs_split *split)
{
    /* Three corners a vertex, at worst, then the sizes and the two lists. */
    size_t n = count;
    uint32_t *memory = qs_allocate(allocator, 6 * n, sizeof *memory);
    if (!memory)
        return false;
    *split = (qs_split){.corners = memory, .sizes = memory + 3 * n};
    qs_tree_memory tree_memory;
    qs_shape_tree tree =
        qs_tree_of_edges(&(qs_hull){.points = points, .count = count}, count, &tree_memory);
    vertex_ring left = {points, memory + 4 * n, memory + 5 * n, count, &tree};
    for (uint32_t i = 0; i < count; i++) {
        left.before[i] = (i + count - 1) % count;
        left.after[i] = (i + 1) % count;
    }
    /* A simple polygon always has an ear. Counting misses guards against vertices so small that
     * their products underflow. */
    for (uint32_t tip = 0, misses = 0; left.count >= 3 && misses <= left.count;) {
        if (is_ear(&left, tip)) {
            clip_fan(&left, tip, split);
            tip = left.before[tip];
            misses = 0;
        } else {
            tip = left.after[tip];
            misses++;
        }
    }
    return true;
}
