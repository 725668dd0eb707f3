/* The tuned quadtree. A box is filed by its centre, and leaves are large, because a vector scan of
 * sixty boxes costs less than one more level of nodes. */
#include "broadphase/tree.h"

enum {
    CAPACITY,
    MAX_DEPTH
};

typedef struct square {
    float x, y, side;
} square;

/* Where each quadrant's centres start, and where the last end. */
typedef struct quadrants {
    uint32_t starts[5];
} quadrants;

static square fit_square(const qs_tree *tree, const qs_node *node)
{
    qs_box bounds = qs_tree_centre_bounds(tree, node->begin, node->end);
    return (square){bounds.min_x, bounds.min_y,
                    qs_maxf(bounds.max_x - bounds.min_x, bounds.max_y - bounds.min_y)};
}

/* False if every centre is in one quadrant. */
static bool quarter(qs_tree *tree, const qs_node *node, square cell, quadrants *parts)
{
    float half = cell.side / 2;
    uint32_t middle = qs_tree_partition(tree, node->begin, node->end, 1, cell.y + half);
    *parts = (quadrants){{node->begin,
                          qs_tree_partition(tree, node->begin, middle, 0, cell.x + half), middle,
                          qs_tree_partition(tree, middle, node->end, 0, cell.x + half), node->end}};
    for (int i = 0; i < 4; i++)
        if (parts->starts[i + 1] - parts->starts[i] == node->end - node->begin)
            return false;
    return true;
}

static bool split(qs_tree *tree, uint32_t index, square cell, int depth, const double *settings)
{
    qs_node node = tree->nodes.items[index];
    if (node.end - node.begin <= settings[CAPACITY] || depth >= settings[MAX_DEPTH])
        return true;
    quadrants parts;
    if (!quarter(tree, &node, cell, &parts)) {
        /* Shrinking to fit skips empty space at once, so a far outlier costs a single level. */
        cell = fit_square(tree, &node);
        if (!quarter(tree, &node, cell, &parts))
            return true;
    }

    uint32_t child = (uint32_t)tree->nodes.count;
    for (int i = 0; i < 4; i++)
        if (parts.starts[i] < parts.starts[i + 1] &&
            !qs_tree_add_child(tree, index, parts.starts[i], parts.starts[i + 1]))
            return false;
    float half = cell.side / 2;
    for (int i = 0; i < 4; i++) {
        square part = {i % 2 ? cell.x + half : cell.x, i / 2 ? cell.y + half : cell.y, half};
        if (parts.starts[i] < parts.starts[i + 1] &&
            !split(tree, child++, part, depth + 1, settings))
            return false;
    }
    return true;
}

static bool build(void *state, const qs_index_input *input)
{
    qs_tree *tree = state;
    if (!qs_tree_begin(tree, input) ||
        !split(tree, 0, fit_square(tree, tree->nodes.items), 0, input->settings))
        return false;
    qs_tree_finish(tree, input);
    return true;
}

const qs_index_type qs_quadtree = {
    .settings =
        {
            [CAPACITY] = {"quadtree.capacity", "the most bodies in a leaf before it splits", "96",
                          NULL, 1, 1e9, true},
            [MAX_DEPTH] = {"quadtree.max_depth", "the most times that a node splits", "24", NULL, 0,
                           128, true},
        },
    .state_size = sizeof(qs_tree),
    .build = build,
    .pair_up = qs_tree_pair_up,
    .query = qs_tree_query,
    .release = qs_tree_release,
};
