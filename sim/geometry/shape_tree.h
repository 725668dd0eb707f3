/* A binary tree of boxes over an outline's edges or a shape's pieces, in their order. Consecutive
 * ones are near each other, so a search skips most of a large polygon. It visits the rest in the
 * order of a plain loop, so ties fall the same way.
 *
 * A core stores the tree of its pieces, which every small body that touches it searches. Others
 * serve many searches at once and take one pass to build, so they are made on the stack. */
#ifndef QS_GEOMETRY_SHAPE_TREE_H
#define QS_GEOMETRY_SHAPE_TREE_H

#include "geometry/shape.h"

enum {
    QS_MOST_LEAVES = 512,
    QS_LEAST_TREE_ITEMS = 24, /* with fewer items, or fewer searches, a plain loop is faster */
    QS_LEAST_TREE_SEARCHES = 6
};

typedef struct qs_shape_tree {
    uint32_t items, leaf_size;
    uint32_t leaf_count;  /* below 2 if it has no boxes, and a search visits every item */
    const qs_rect *boxes; /* box n holds boxes 2n and 2n + 1; the leaves come last */
    qs_vec2 origin;       /* of the boxes */
} qs_shape_tree;

typedef struct qs_tree_memory {
    qs_rect boxes[2 * QS_MOST_LEAVES];
} qs_tree_memory;

qs_shape_tree qs_build_tree_of_edges(const qs_hull *hull, qs_tree_memory *memory);

/* A search of this one may skip the pieces that are not in the set. */
qs_shape_tree qs_build_tree_of_pieces(const qs_shape *shape, const uint64_t *wanted,
                                      qs_tree_memory *memory);

static inline bool qs_shape_tree_pays(uint32_t items, uint32_t searches)
{
    return items >= QS_LEAST_TREE_ITEMS && searches >= QS_LEAST_TREE_SEARCHES;
}

/* Item i is vertex i, and the edge that leaves it. */
static inline qs_shape_tree qs_tree_of_edges(const qs_hull *hull, uint32_t searches,
                                             qs_tree_memory *memory)
{
    return qs_shape_tree_pays(hull->count, searches) ? qs_build_tree_of_edges(hull, memory)
                                                     : (qs_shape_tree){.items = hull->count};
}

/* ---- The tree that a core stores ---- */

/* 0 if a core with so many pieces stores none. It has twice as many boxes. */
uint32_t qs_stored_leaf_count(uint32_t pieces);

/* After its pieces have been turned. */
void qs_store_tree(qs_core *core);

static inline bool qs_has_tree(const qs_shape *shape)
{
    return shape->core && shape->core->leaf_count > 0;
}

static inline qs_shape_tree qs_tree_of_pieces(const qs_shape *shape)
{
    const qs_core *core = shape->core;
    if (!qs_has_tree(shape))
        return (qs_shape_tree){.items = qs_piece_count(shape)};
    return (qs_shape_tree){core->piece_count, core->leaf_size, core->leaf_count,
                           qs_stored_boxes(core), shape->position};
}

/* False only if nothing in the box is wanted. */
typedef bool qs_box_test(const qs_rect *box, const void *query);

typedef struct qs_item_run {
    uint32_t first, end;
} qs_item_run;

/* The items from `first` on of the next leaf that passes the test. Empty if there is none.
 * The tree must have boxes, and an item `first`. */
qs_item_run qs_shape_tree_next(const qs_shape_tree *tree, qs_box_test *test, const void *query,
                               uint32_t first);

static inline bool qs_take_run(qs_item_run run, uint32_t *item, uint32_t *end)
{
    *item = run.first;
    *end = run.end;
    return run.first < run.end;
}

/* Declares `item`, and loops it from `first` over the items of the leaves that pass the test.
 * `query` is evaluated again after each leaf, so a search may narrow as it goes. */
#define QS_EACH_IN_TREE(item, tree, first, test, query)                                    \
    for (uint32_t item = (first), item##_end = (tree)->leaf_count > 1 ? 0 : (tree)->items; \
         item < item##_end ||                                                              \
         (item < (tree)->items &&                                                          \
          qs_take_run(qs_shape_tree_next(tree, test, query, item), &item, &item##_end));   \
         item++)

/* ---- Tests ---- */

typedef struct qs_near_query {
    qs_rect box;
    double distance;
} qs_near_query;

/* Within the distance along each axis, and in a straight line. Both take a qs_near_query. */
qs_box_test qs_box_is_near, qs_box_is_within;

/* The points at which dot(point - start, normal) is from `low` to `high`. */
typedef struct qs_band_query {
    qs_vec2 start, normal;
    double low, high;
} qs_band_query;

qs_box_test qs_box_meets_band;

/* Takes three points that are wound positively, or on one line. Exact. */
qs_box_test qs_box_meets_triangle;

/* Skips only items for which qs_rects_beyond is true. */
#define QS_EACH_NEAR(item, tree, box, distance) \
    QS_EACH_IN_TREE (item, tree, 0, qs_box_is_near, (&(qs_near_query){box, distance}))

/* The same for a shape's pieces. */
#define QS_EACH_PIECE_NEAR(piece, shape, box, distance)                                 \
    for (qs_shape_tree piece##_tree = qs_tree_of_pieces(shape); piece##_tree.items > 0; \
         piece##_tree.items = 0)                                                        \
        QS_EACH_NEAR (piece, &piece##_tree, box, distance)

/* Skips only items that are further away in a straight line. The caller allows for rounding. */
#define QS_EACH_WITHIN(item, tree, box, distance) \
    QS_EACH_IN_TREE (item, tree, 0, qs_box_is_within, (&(qs_near_query){box, distance}))

/* Skips only edges that the segment does not meet. */
#define QS_EACH_ALONG(item, tree, first, from, to) \
    QS_EACH_IN_TREE (item, tree, first, qs_box_meets_triangle, ((qs_vec2[]){from, to, from}))

#endif
