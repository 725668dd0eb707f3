#include "broadphase/tree.h"

/* ---- Building ---- */

bool qs_tree_begin(qs_tree *tree, const qs_index_input *input)
{
    tree->allocator = input->allocator;
    tree->nodes.count = 0;
    if (!qs_columns_reserve(input->allocator, &tree->columns, input->count))
        return false;
    memcpy(tree->columns.slots, input->slots, input->count * sizeof *input->slots);
    return QS_PUSH_IN(input->allocator, &tree->nodes, (qs_node){.end = input->count});
}

bool qs_tree_add_child(qs_tree *tree, uint32_t parent, uint32_t begin, uint32_t end)
{
    qs_node *node = &tree->nodes.items[parent];
    if (node->child_count++ == 0)
        node->first_child = (uint32_t)tree->nodes.count;
    return QS_PUSH_IN(tree->allocator, &tree->nodes, (qs_node){.begin = begin, .end = end});
}

static void fill_leaf(qs_tree *tree, qs_node *leaf, const qs_index_input *input)
{
    leaf->bounds =
        qs_columns_fill(&tree->columns, (qs_slice){leaf->begin, leaf->end}, input->boxes);
    leaf->filter = input->filters ? (qs_filter){0, 0} : QS_NO_FILTER;
    for (uint32_t i = leaf->begin; input->filters && i < leaf->end; i++)
        leaf->filter = qs_filter_union(leaf->filter, input->filters[tree->columns.slots[i]]);
}

void qs_tree_finish(qs_tree *tree, const qs_index_input *input)
{
    for (size_t i = tree->nodes.count; i-- > 0;) {
        qs_node *node = &tree->nodes.items[i];
        const qs_node *children = &tree->nodes.items[node->first_child];
        if (!node->child_count)
            fill_leaf(tree, node, input);
        for (uint32_t child = 0; child < node->child_count; child++) {
            node->bounds =
                child ? qs_box_union(node->bounds, children[child].bounds) : children->bounds;
            node->filter = qs_filter_union(node->filter, children[child].filter);
        }
    }
}

void qs_tree_release(const qs_allocator *allocator, void *state)
{
    qs_tree *tree = state;
    qs_free(allocator, tree->nodes.items);
    qs_columns_free(allocator, &tree->columns);
}

/* ---- Searching ---- */

/* Only the boxes of one leaf that reach the other's bounds can pair with anything there. */
static void pair_leaves(const qs_tree *tree, const qs_node *a, const qs_node *b,
                        qs_scanner *scanner)
{
    for (size_t first = a->begin; first < a->end; first += QS_MOST_ASKERS)
        qs_scan_many(scanner, &tree->columns, (qs_slice){b->begin, b->end}, &tree->columns, first,
                     qs_scan_select(scanner, &tree->columns, first, qs_askers_among(a->end - first),
                                    &b->bounds));
}

/* Work belongs to the thread whose run of boxes holds the start of the earlier node. */
typedef struct tree_search {
    const qs_tree *tree;
    qs_scanner *scanner;
    qs_slice own;
} tree_search;

static bool owns(const tree_search *self, const qs_node *node)
{
    return self->own.begin <= node->begin && node->begin < self->own.end;
}

static bool owns_none_of(const tree_search *self, const qs_node *node)
{
    return node->end <= self->own.begin || self->own.end <= node->begin;
}

static void pair_between(const tree_search *self, const qs_node *a, const qs_node *b)
{
    self->scanner->box_tests += owns(self, a);
    if (!qs_boxes_meet(&a->bounds, &b->bounds) || !qs_filters_admit(a->filter, b->filter) ||
        owns_none_of(self, a) || self->scanner->sink->full)
        return;
    const qs_node *nodes = self->tree->nodes.items;
    if (a->child_count && (!b->child_count || a->end - a->begin > b->end - b->begin))
        for (uint32_t i = 0; i < a->child_count; i++)
            pair_between(self, &nodes[a->first_child + i], b);
    else if (b->child_count)
        for (uint32_t i = 0; i < b->child_count; i++)
            pair_between(self, a, &nodes[b->first_child + i]);
    else if (owns(self, a))
        pair_leaves(self->tree, a, b, self->scanner);
}

static void pair_within(const tree_search *self, const qs_node *node)
{
    if (owns_none_of(self, node) || !qs_filters_admit(node->filter, node->filter))
        return;
    if (!node->child_count && owns(self, node))
        qs_scan_onwards(self->scanner, &self->tree->columns, node->begin, node->end, node->end);
    const qs_node *children = &self->tree->nodes.items[node->first_child];
    for (uint32_t i = 0; i < node->child_count; i++) {
        pair_within(self, &children[i]);
        for (uint32_t j = 0; j < i; j++)
            pair_between(self, &children[j], &children[i]);
    }
}

void qs_tree_pair_up(const void *state, qs_scanner *scanner)
{
    const qs_tree *tree = state;
    tree_search self = {tree, scanner, qs_share_of(scanner->share, tree->nodes.items->end)};
    pair_within(&self, tree->nodes.items);
}

static void query_node(const qs_tree *tree, const qs_node *node, const qs_box *box, uint32_t slot,
                       qs_scanner *scanner)
{
    while (node->child_count) {
        /* Most queries meet one child, so the tests are gathered to branch only once. */
        const qs_node *children = &tree->nodes.items[node->first_child];
        unsigned met = 0;
        for (uint32_t i = 0; i < node->child_count; i++)
            met |= ((unsigned)qs_boxes_meet(&children[i].bounds, box) &
                    qs_filters_admit(children[i].filter, scanner->filter))
                   << i;
        scanner->box_tests += node->child_count;
        if (!met)
            return;
        for (; met & (met - 1); met &= met - 1)
            query_node(tree, &children[__builtin_ctz(met)], box, slot, scanner);
        node = &children[__builtin_ctz(met)];
    }
    qs_scan(scanner, &tree->columns, node->begin, node->end, box, slot);
}

void qs_tree_query(const void *state, const qs_box *box, uint32_t slot, qs_scanner *scanner)
{
    const qs_tree *tree = state;
    if (qs_filters_admit(tree->nodes.items->filter, scanner->filter))
        query_node(tree, tree->nodes.items, box, slot, scanner);
}

static void ask_node(const qs_tree *tree, const qs_node *node, const qs_askers *askers,
                     qs_scanner *scanner)
{
    if (!qs_filters_admit(node->filter, scanner->filter))
        return;
    uint64_t near = qs_scan_select(scanner, &askers->columns, 0, askers->count, &node->bounds);
    if (!node->child_count) {
        qs_scan_many(scanner, &tree->columns, (qs_slice){node->begin, node->end}, &askers->columns,
                     0, near);
    } else if (near & (near - 1)) {
        for (uint32_t i = 0; i < node->child_count; i++)
            ask_node(tree, &tree->nodes.items[node->first_child + i], askers, scanner);
    } else if (near) {
        size_t only = (size_t)__builtin_ctzll(near);
        qs_box box = qs_columns_box(&askers->columns, only);
        query_node(tree, node, &box, askers->slots[only], scanner);
    }
}

void qs_tree_query_many(const void *state, const qs_askers *askers, qs_scanner *scanner)
{
    const qs_tree *tree = state;
    ask_node(tree, tree->nodes.items, askers, scanner);
}

qs_box qs_tree_bounds(const void *state)
{
    return ((const qs_tree *)state)->nodes.items->bounds;
}

void qs_tree_cells(const void *state, qs_region_list *cells)
{
    const qs_tree *tree = state;
    for (size_t i = 0; i < tree->nodes.count; i++)
        if (!tree->nodes.items[i].child_count)
            qs_region_list_add(cells, tree->nodes.items[i].bounds);
}
