#include "geometry/shape_tree.h"

#include "base/bits.h"
#include "geometry/orient.h"

enum {
    USUAL_LEAF_SIZE = 4,
    LEAST_STORED_ITEMS = 20 /* with fewer, it saves little, and slows the turns of one that spins */
};

static const qs_rect EMPTY = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

/* ---- Building ---- */

static uint32_t leaf_count_for(uint32_t items)
{
    uint32_t leaves = 1;
    while (leaves < QS_MOST_LEAVES && leaves * USUAL_LEAF_SIZE < items)
        leaves *= 2;
    return leaves;
}

static qs_shape_tree tree_for(uint32_t items, const qs_rect *boxes, qs_vec2 origin)
{
    uint32_t leaves = leaf_count_for(items);
    return (qs_shape_tree){items, (items + leaves - 1) / leaves, leaves, boxes, origin};
}

static void join_leaves(qs_rect *boxes, size_t leaf_count)
{
    for (size_t node = leaf_count - 1; node > 0; node--)
        boxes[node] = qs_rect_union(boxes[2 * node], boxes[2 * node + 1]);
}

qs_shape_tree qs_build_tree_of_edges(const qs_hull *hull, qs_tree_memory *memory)
{
    qs_shape_tree tree = tree_for(hull->count, memory->boxes, hull->origin);
    for (uint32_t leaf = 0, first = 0; leaf < tree.leaf_count; leaf++, first += tree.leaf_size) {
        qs_rect box = EMPTY;
        for (uint32_t i = first; i <= first + tree.leaf_size && i <= hull->count; i++) {
            qs_vec2 point = hull->points[i < hull->count ? i : 0];
            box = qs_rect_union(box, (qs_rect){point, point});
        }
        memory->boxes[tree.leaf_count + leaf] = box;
    }
    join_leaves(memory->boxes, tree.leaf_count);
    return tree;
}

/* With no set, all are wanted. */
static qs_shape_tree build_of_pieces(const qs_shape *shape, const uint64_t *wanted, qs_rect *boxes)
{
    qs_shape_tree tree = tree_for(qs_piece_count(shape), boxes, shape->position);
    for (uint32_t leaf = 0, first = 0; leaf < tree.leaf_count; leaf++, first += tree.leaf_size) {
        qs_rect box = EMPTY;
        for (uint32_t i = first; i < first + tree.leaf_size && i < tree.items; i++)
            if (!wanted || qs_has_bit(wanted, i))
                box = qs_rect_union(box, shape->core->pieces[i].box);
        boxes[tree.leaf_count + leaf] = box;
    }
    join_leaves(boxes, tree.leaf_count);
    return tree;
}

qs_shape_tree qs_build_tree_of_pieces(const qs_shape *shape, const uint64_t *wanted,
                                      qs_tree_memory *memory)
{
    return build_of_pieces(shape, wanted, memory->boxes);
}

uint32_t qs_stored_leaf_count(uint32_t pieces)
{
    return pieces < LEAST_STORED_ITEMS ? 0 : leaf_count_for(pieces);
}

void qs_store_tree(qs_core *core)
{
    qs_shape_tree tree = build_of_pieces(&(qs_shape){.core = core}, NULL, qs_stored_boxes(core));
    core->leaf_size = (uint16_t)tree.leaf_size;
}

/* ---- Searching ---- */

/* The largest box that starts where this one ends; 0 after the last. */
static uint32_t following(uint32_t node)
{
    while (node % 2 == 1)
        node /= 2;
    return node ? node + 1 : 0;
}

QS_INLINE qs_item_run next_run(const qs_shape_tree *tree, qs_box_test *test, const void *query,
                               uint32_t first)
{
    uint32_t node = tree->leaf_count + first / tree->leaf_size;
    while (node % 2 == 0)
        node /= 2;
    while (node) {
        /* Rounding never reorders two numbers, so the shifted box holds the shifted vertices. */
        qs_rect box = qs_rect_shift(tree->boxes[node], tree->origin);
        if (!test(&box, query)) {
            node = following(node);
        } else if (node < tree->leaf_count) {
            node *= 2;
        } else {
            uint32_t start = (node - tree->leaf_count) * tree->leaf_size;
            uint32_t end = start + tree->leaf_size;
            return (qs_item_run){start > first ? start : first,
                                 end < tree->items ? end : tree->items};
        }
    }
    return (qs_item_run){0, 0};
}

qs_item_run qs_shape_tree_next(const qs_shape_tree *tree, qs_box_test *test, const void *query,
                               uint32_t first)
{
    /* The commonest test gets a copy of the search with no call in it. */
    return test == qs_box_is_near ? next_run(tree, qs_box_is_near, query, first)
                                  : next_run(tree, test, query, first);
}

/* ---- Tests ---- */

bool qs_box_is_near(const qs_rect *box, const void *query)
{
    const qs_near_query *near = query;
    return !qs_rects_beyond(near->box, *box, near->distance);
}

bool qs_box_is_within(const qs_rect *box, const void *query)
{
    const qs_near_query *near = query;
    qs_vec2 gap = qs_upper(qs_sub(box->min, near->box.max), qs_sub(near->box.min, box->max));
    gap = qs_upper(gap, (qs_vec2){0, 0});
    return !(qs_dot(gap, gap) > near->distance * near->distance);
}

bool qs_box_meets_band(const qs_rect *box, const void *query)
{
    const qs_band_query *band = query;
    qs_vec2 min = qs_sub(box->min, band->start);
    qs_vec2 max = qs_sub(box->max, band->start);
    qs_rect terms = qs_rect_between((qs_vec2){min.x * band->normal.x, min.y * band->normal.y},
                                    (qs_vec2){max.x * band->normal.x, max.y * band->normal.y});
    return !(terms.min.x + terms.min.y > band->high || terms.max.x + terms.max.y < band->low);
}

bool qs_box_meets_triangle(const qs_rect *box, const void *query)
{
    const qs_vec2 *triangle = query;
    if (!qs_rects_meet(*box, qs_rect_union(qs_rect_between(triangle[0], triangle[1]),
                                           (qs_rect){triangle[2], triangle[2]})))
        return false;
    for (int i = 0; i < 3; i++) {
        qs_vec2 from = triangle[i];
        qs_vec2 to = triangle[(i + 1) % 3];
        qs_vec2 innermost = {to.y > from.y ? box->min.x : box->max.x,
                             to.x > from.x ? box->max.y : box->min.y};
        if (!qs_equal(from, to) && qs_orient(from, to, innermost) < 0)
            return false;
    }
    return true;
}
