/* A flat tree of boxes, however it was split. Each box is in one leaf, and each node's bounds fit
 * its contents, so nothing straddles a border. The state of an index that is built on this. */
#ifndef QS_BROADPHASE_TREE_H
#define QS_BROADPHASE_TREE_H

#include "base/memory.h"
#include "broadphase/index.h"

typedef struct qs_node {
    qs_box bounds;
    qs_filter
        filter; /* the union of its bodies', so that a crowd that ignores itself costs nothing */
    uint32_t begin, end; /* its boxes, in the columns */
    uint32_t first_child, child_count;
} qs_node;

typedef struct qs_tree {
    const qs_allocator *allocator;
    QS_ARRAY(qs_node) nodes; /* the root is first, and children follow their parent */
    qs_columns columns;
} qs_tree;

/* To build: begin, which makes a root of everything; reorder the columns' slots and add children;
 * finish. Those that return a bool return false when memory runs out. */
bool qs_tree_begin(qs_tree *tree, const qs_index_input *input);

/* Twice a box's centre, as x, y, x, y. */
QS_INLINE qs_floats qs_doubled_centre(const qs_box *box)
{
    qs_floats corners = qs_floats_load(box);
    return corners + QS_SHUFFLE(corners, corners, 2, 3, 0, 1);
}

/* A node's children must be added one after another. */
bool qs_tree_add_child(qs_tree *tree, uint32_t parent, uint32_t begin, uint32_t end);
void qs_tree_finish(qs_tree *tree, const qs_index_input *input);

void qs_tree_pair_up(const void *state, qs_scanner *scanner);
void qs_tree_query(const void *state, const qs_box *box, uint32_t slot, qs_scanner *scanner);
void qs_tree_query_many(const void *state, const qs_askers *askers, qs_scanner *scanner);
qs_box qs_tree_bounds(const void *state);
void qs_tree_cells(const void *state, qs_region_list *cells);
void qs_tree_release(const qs_allocator *allocator, void *state);

#endif
