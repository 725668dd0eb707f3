/* A bounding volume hierarchy, built afresh from the top: each node is cut across the longer side
 * of its centres' bounds. Unlike a quadtree's, its cuts follow the bodies, and not a grid. */
#include "broadphase/tree.h"

enum {
    LEAF_SIZE
};

typedef struct box_centre {
    float at[2];
    uint32_t slot;
} box_centre;

static qs_box bounds_of(const box_centre *centres, const qs_node *node)
{
    qs_floats least = qs_floats_twice(centres[node->begin].at);
    qs_floats most = least;
    for (uint32_t i = node->begin + 1; i < node->end; i++) {
        least = qs_floats_min(least, qs_floats_twice(centres[i].at));
        most = qs_floats_max(most, qs_floats_twice(centres[i].at));
    }
    return qs_box_sum_total((qs_box_sum){least, most});
}

/* Moves the centres below `cut` on an axis to the front of a node; returns where the rest start. */
static uint32_t partition(box_centre *centres, const qs_node *node, int axis, float cut)
{
    uint32_t rest = node->begin;
    for (uint32_t i = node->begin; i < node->end; i++) {
        /* Swapping every time is harmless, and avoids a branch that cannot be predicted. */
        bool below = centres[i].at[axis] < cut;
        box_centre centre = centres[i];
        centres[i] = centres[rest];
        centres[rest] = centre;
        rest += below;
    }
    return rest;
}

static bool split(qs_tree *tree, box_centre *centres, uint32_t index)
{
    qs_node node = tree->nodes.items[index];
    qs_box bounds = bounds_of(centres, &node);
    int axis = bounds.max_y - bounds.min_y > bounds.max_x - bounds.min_x;
    float cut = axis ? (bounds.min_y + bounds.max_y) / 2 : (bounds.min_x + bounds.max_x) / 2;
    uint32_t middle = partition(centres, &node, axis, cut);
    if (middle == node.begin || middle == node.end)
        return true;
    return qs_tree_add_child(tree, index, node.begin, middle) &&
           qs_tree_add_child(tree, index, middle, node.end);
}

static bool split_all(qs_tree *tree, const qs_index_input *input)
{
    if (!QS_RESERVE_IN(input->allocator, input->scratch, sizeof(box_centre) * input->count))
        return false;
    box_centre *centres = (void *)input->scratch->items;
    for (uint32_t i = 0; i < input->count; i++) {
        qs_floats centre = qs_doubled_centre(&input->boxes[input->slots[i]]);
        centres[i] = (box_centre){{centre[0], centre[1]}, input->slots[i]};
    }
    for (uint32_t i = 0; i < tree->nodes.count; i++)
        if (tree->nodes.items[i].end - tree->nodes.items[i].begin > input->settings[LEAF_SIZE] &&
            !split(tree, centres, i))
            return false;
    for (uint32_t i = 0; i < input->count; i++)
        tree->columns.slots[i] = centres[i].slot;
    return true;
}

static bool build(void *state, const qs_index_input *input)
{
    qs_tree *tree = state;
    if (!qs_tree_begin(tree, input) ||
        (input->count > input->settings[LEAF_SIZE] && !split_all(tree, input)))
        return false;
    qs_tree_finish(tree, input);
    return true;
}

const qs_index_type qs_bvh = {
    .settings = {[LEAF_SIZE] = {"bvh.leaf_size", "the most bodies in a leaf", "64", NULL, 1, 1e9,
                                true}},
    .state_size = sizeof(qs_tree),
    .build = build,
    .pair_up = qs_tree_pair_up,
    .query = qs_tree_query,
    .query_many = qs_tree_query_many,
    .bounds = qs_tree_bounds,
    .cells = qs_tree_cells,
    .release = qs_tree_release,
};
