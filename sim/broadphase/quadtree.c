/* The tuned quadtree. A box is filed by its centre, and leaves are large, because a vector scan of
 * sixty boxes costs less than one more level of nodes. */
#include <string.h>

#include "base/sort.h"
#include "broadphase/tree.h"

enum {
    CAPACITY,
    MAX_DEPTH
};

/* Several levels are split in one pass, by sorting centres into a grid whose cells are numbered in
 * the order of a walk through the tree. The nodes are then runs of cells. */
enum {
    MOST_LEVELS = 5,
    MOST_CELLS = 1 << 2 * MOST_LEVELS
};

typedef struct quadtree_builder {
    qs_tree *tree;
    const qs_box *boxes;
    double capacity;
    int max_depth;

    /* Working memory for the boxes of one node, with room to fill the last vector. */
    float *centres; /* x and y of each, doubled */
    uint32_t *cells, *slots;
} quadtree_builder;

/* Returns their bounds. */
static qs_box_sum find_centres(const quadtree_builder *self, const uint32_t *slots, size_t count)
{
    const qs_box *boxes = self->boxes;
    float *centres = self->centres;
    qs_floats centre = qs_doubled_centre(&boxes[slots[0]]);
    qs_box_sum bounds = {centre, centre};
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        centre = qs_doubled_centre(&boxes[slots[i]]);
        memcpy(centres + 2 * i, &centre, 2 * sizeof(float));
        bounds = (qs_box_sum){qs_floats_min(bounds.min, centre), qs_floats_max(bounds.max, centre)};
    }
    qs_floats_store(centres + 2 * count, centre);
    qs_floats_store(centres + 2 * count + 4, centre);
    return bounds;
}

/* A cell's number has the bits of its column and its row in turn. */
static void find_cells(const quadtree_builder *self, size_t count, qs_floats corner, float scale)
{
    const float *centres = self->centres;
    uint32_t *cells = self->cells;
    for (size_t i = 0; i < count; i += 4) {
        qs_floats first = (qs_floats_load(centres + 2 * i) - corner) * scale;
        qs_floats second = (qs_floats_load(centres + 2 * i + 4) - corner) * scale;
        qs_ints bits = __builtin_convertvector(QS_SHUFFLE(first, second, 0, 2, 4, 6), qs_ints) |
                       __builtin_convertvector(QS_SHUFFLE(first, second, 1, 3, 5, 7), qs_ints)
                           << 16;
        bits = (bits | bits << 4) & 0x010f010f;
        bits = (bits | bits << 2) & 0x01330133;
        bits = (bits | bits << 1) & 0x01550155;
        bits = (bits | bits >> 15) & (MOST_CELLS - 1);
        memcpy(cells + i, &bits, sizeof bits);
    }
}

/* Sorts a node's slots by cell, in a square that fits their centres, so that a far outlier costs
 * only one more pass. `starts` gets where each cell's start. False if all are at one point. */
static bool sort_into_cells(const quadtree_builder *self, const qs_node *node, int levels,
                            uint32_t *starts)
{
    uint32_t *sorted = self->tree->columns.slots;
    size_t count = node->end - node->begin;
    const uint32_t *slots = memcpy(self->slots, sorted + node->begin, count * sizeof *sorted);
    qs_box_sum bounds = find_centres(self, slots, count);
    float side = qs_maxf(bounds.max[0] - bounds.min[0], bounds.max[1] - bounds.min[1]);
    if (side < 1e-30F)
        return false;
    find_cells(self, count, bounds.min, (float)(1 << levels) * 0.9999F / side);
    /* Each cell's entry, one place late, runs from its start to its end: the start of the next. */
    const uint32_t *cells = self->cells;
    uint32_t *next = memset(starts + 1, 0, sizeof *starts << 2 * levels);
    starts[0] = node->begin;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++)
        next[cells[i]]++;
    qs_counts_to_starts(next, (size_t)1 << 2 * levels, node->begin);
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++)
        sorted[next[cells[i]]++] = slots[i];
    return true;
}

static bool split(const quadtree_builder *self, uint32_t index, int depth);

/* Makes the children of a node that covers 4^levels cells, from `starts` on. */
static bool add_quadrants(const quadtree_builder *self, uint32_t index, int depth, int levels,
                          const uint32_t *starts)
{
    qs_tree *tree = self->tree;
    if (levels == 0 || starts[1 << 2 * levels] - starts[0] <= self->capacity)
        return split(self, index, depth);
    size_t quarter = (size_t)1 << 2 * (levels - 1);
    uint32_t child = (uint32_t)tree->nodes.count;
    for (const uint32_t *part = starts; part < starts + 4 * quarter; part += quarter)
        if (part[0] < part[quarter] && !qs_tree_add_child(tree, index, part[0], part[quarter]))
            return false;
    for (const uint32_t *part = starts; part < starts + 4 * quarter; part += quarter)
        if (part[0] < part[quarter] && !add_quadrants(self, child++, depth + 1, levels - 1, part))
            return false;
    return true;
}

static bool split(const quadtree_builder *self, uint32_t index, int depth)
{
    qs_node node = self->tree->nodes.items[index];
    int levels = 0;
    while (levels < MOST_LEVELS && depth + levels < self->max_depth &&
           self->capacity * (1 << 2 * levels) < node.end - node.begin)
        levels++;
    uint32_t starts[MOST_CELLS + 1];
    if (levels == 0 || !sort_into_cells(self, &node, levels, starts))
        return true;
    return add_quadrants(self, index, depth, levels, starts);
}

static bool build(void *state, const qs_index_input *input)
{
    qs_tree *tree = state;
    size_t room = (size_t)input->count + 4;
    if (!QS_RESERVE_IN(input->allocator, input->scratch, 4 * sizeof(uint32_t) * room))
        return false;
    uint32_t *words = (void *)input->scratch->items;
    quadtree_builder self = {.tree = tree,
                             .boxes = input->boxes,
                             .capacity = input->settings[CAPACITY],
                             .max_depth = (int)input->settings[MAX_DEPTH],
                             .centres = (void *)(words + 2 * room),
                             .cells = words,
                             .slots = words + room};
    if (!qs_tree_begin(tree, input) || !split(&self, 0, 0))
        return false;
    qs_tree_finish(tree, input);
    return true;
}

const qs_index_type qs_quadtree = {
    .settings =
        {
            [CAPACITY] = {"quadtree.capacity", "the most bodies in a leaf before it splits", "96",
                          NULL, 1, 1e9, true},
            [MAX_DEPTH] = {"quadtree.max_depth", "the most times that a node splits", "64", NULL, 0,
                           128, true},
        },
    .state_size = sizeof(qs_tree),
    .build = build,
    .pair_up = qs_tree_pair_up,
    .query = qs_tree_query,
    .query_many = qs_tree_query_many,
    .bounds = qs_tree_bounds,
    .cells = qs_tree_cells,
    .release = qs_tree_release,
};
