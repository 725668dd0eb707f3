/* Every box against every other: the baseline that the rest are judged by. */
#include "broadphase/index.h"

typedef struct box_list {
    qs_columns columns;
    size_t count;
} box_list;

static bool build(void *state, const qs_index_input *input)
{
    box_list *all = state;
    if (!qs_columns_reserve(input->allocator, &all->columns, input->count))
        return false;
    all->count = input->count;
    memcpy(all->columns.slots, input->slots, all->count * sizeof *input->slots);
    qs_columns_fill(&all->columns, (qs_slice){0, all->count}, input->boxes);
    return true;
}

static void pair_up(const void *state, qs_scanner *scanner)
{
    const box_list *all = state;
    qs_slice own = qs_share_of(scanner->share, all->count);
    qs_scan_onwards(scanner, &all->columns, own.begin, own.end, all->count);
}

static void query(const void *state, const qs_box *box, uint32_t slot, qs_scanner *scanner)
{
    const box_list *all = state;
    qs_scan(scanner, &all->columns, 0, all->count, box, slot);
}

static void release(const qs_allocator *allocator, void *state)
{
    qs_columns_free(allocator, &((box_list *)state)->columns);
}

const qs_index_type qs_brute = {
    .state_size = sizeof(box_list),
    .is_textbook = true,
    .build = build,
    .pair_up = pair_up,
    .query = query,
    .release = release,
};
