/* A uniform grid, filled by a counting sort. A box is filed under its top left corner, so its pairs
 * are in neighbouring cells, and three cells of a row are one run of boxes. Cell numbers wrap round
 * a table, so empty space is free. Boxes larger than a cell go to a coarser grid. */
#include <string.h>

#include "base/sort.h"
#include "broadphase/cells.h"

enum {
    CELL
};
enum {
    MOST_LEVELS = 12,
    BLOCKS_AT_ONCE = 32
};

/* A cell is a little larger than what it may hold, so that rounding cannot part two neighbours. */
static const float FILL = 0.999F;

typedef struct grid_level {
    double cells_per_unit;
    uint32_t row_length, mask; /* of cell numbers */
    uint32_t origin;           /* the number of the first cell, which is taken from each */
    uint32_t count;
    qs_box bounds;
    uint32_t *starts; /* of each cell's boxes */
    uint32_t *cells;  /* of each box */
    qs_columns columns;
} grid_level;

typedef struct hash_grid {
    grid_level levels[MOST_LEVELS];
    int level_count;

    /* The levels share these, so that one which is seldom needed takes no memory of its own. */
    QS_ARRAY(uint32_t) starts, cells;
    qs_columns columns;

    uint32_t *fitting, *larger, *unsorted_cells; /* in the scratch, while it is built */
} hash_grid;

QS_INLINE uint32_t cell_at(const grid_level *self, uint32_t column, uint32_t row)
{
    return (row * self->row_length + column - self->origin) & self->mask;
}

QS_INLINE uint32_t cell_of(const grid_level *self, const qs_box *box)
{
    qs_xy cell = qs_cell_of(qs_xy_widen(qs_floats_load(box)), self->cells_per_unit);
    return cell_at(self, (uint32_t)cell[0], (uint32_t)cell[1]);
}

static uint32_t most_cells(uint32_t count)
{
    return count > 8 ? 2U << qs_bits_in(count - 1) : 16;
}

/* Rows are as long as the boxes need, if they all fit in the table; then no two cells collide. */
static void shape_table(grid_level *self, qs_box bounds)
{
    uint32_t size = most_cells(self->count);
    uint32_t side = 1U << (qs_bits_in(size) - 1) / 2;
    uint32_t left = qs_cell_at(bounds.min_x, self->cells_per_unit);
    uint32_t top = qs_cell_at(bounds.min_y, self->cells_per_unit);
    uint64_t columns = qs_cell_at(bounds.max_x, self->cells_per_unit) - left + 2;
    uint64_t rows = qs_cell_at(bounds.max_y, self->cells_per_unit) - top + 2;
    while (size > 16 && columns * rows <= size / 2)
        size /= 2;
    self->row_length = (columns * rows <= size ? (uint32_t)columns : side + side / 3) | 1;
    /* The row below must not wrap round to the row above, or a pair would be found twice. */
    while (size <= 2 * (self->row_length + 1))
        size *= 2;
    self->mask = size - 1;
    self->origin = top * self->row_length + left;
}

/* `cells` is working memory. */
static void sort_by_cell(const grid_level *level, const qs_box *boxes, const uint32_t *slots,
                         uint32_t *cells)
{
    const grid_level self = *level; /* a copy that stores cannot alias */
    /* Each cell's entry, one place late, runs from its start to its end: the start of the next. */
    uint32_t *next = self.starts + 1;
    memset(self.starts, 0, ((size_t)self.mask + 2) * sizeof *next);
#pragma GCC unroll 2
    for (size_t i = 0; i < self.count; i++)
        next[cells[i] = cell_of(&self, &boxes[slots[i]])]++;
    qs_counts_to_starts(next, (size_t)self.mask + 1, 0);
#pragma GCC unroll 2
    for (size_t i = 0; i < self.count; i++) {
        uint32_t cell = cells[i];
        uint32_t at = next[cell]++;
        self.cells[at] = cell;
        self.columns.slots[at] = slots[i];
    }
}

static bool fill_level(const qs_allocator *allocator, hash_grid *all, const qs_box *boxes,
                       const uint32_t *slots, uint32_t count, qs_box bounds, float largest)
{
    grid_level *self = &all->levels[all->level_count++];
    self->count = count;
    self->cells_per_unit = FILL / (double)largest;
    shape_table(self, bounds);
    all->starts.count += (size_t)self->mask + 2;
    if (!QS_RESERVE_IN(allocator, &all->starts, all->starts.count))
        return false;
    uint32_t *starts = all->starts.items; /* they may have moved */
    for (grid_level *level = all->levels; level <= self; starts += level++->mask + (size_t)2)
        level->starts = starts;
    self->cells = all->cells.items + all->cells.count;
    self->columns = qs_columns_from(&all->columns, all->cells.count);
    all->cells.count += count;
    sort_by_cell(self, boxes, slots, all->unsorted_cells);
    self->bounds = qs_columns_fill(&self->columns, (qs_slice){0, count}, boxes);
    return true;
}

/* Files the boxes that fit in a cell, and leaves the rest in `input`. */
static bool add_level(hash_grid *all, qs_index_input *input, qs_box bounds, float largest)
{
    uint32_t fitting = 0;
    uint32_t larger = 0;
    for (uint32_t i = 0; i < input->count; i++) {
        uint32_t slot = input->slots[i];
        bool fits = qs_box_size(input->boxes[slot]) <= largest;
        all->fitting[fitting] = all->larger[larger] = slot;
        fitting += fits;
        larger += !fits;
    }
    input->slots = all->larger;
    input->count = larger;
    return fitting == 0 ||
           fill_level(input->allocator, all, input->boxes, all->fitting, fitting, bounds, largest);
}

typedef struct box_survey {
    qs_box bounds;
    float mean_size, largest_size;
} box_survey;

static box_survey survey(const qs_index_input *input)
{
    qs_box_sum bounds = qs_box_sum_of(&input->boxes[input->slots[0]]);
    qs_floats sum = {0}; /* of widths and heights, in the last two lanes */
    qs_floats largest = qs_floats_of(1e-30F);
#pragma GCC unroll 2
    for (size_t i = 0; i < input->count; i++) {
        const qs_box *box = &input->boxes[input->slots[i]];
        qs_floats size = qs_floats_load(box) - qs_floats_twice(box);
        bounds = qs_box_sum_add(bounds, box);
        sum += size;
        largest = qs_floats_max(largest, size);
    }
    return (box_survey){qs_box_sum_total(bounds), qs_maxf(sum[2], sum[3]) / (float)input->count,
                        qs_maxf(largest[2], largest[3])};
}

/* A box that would look round the table's end is slow. So a cell is made a little larger than the
 * boxes need, if they then all fit in the table. */
static float roomy_size(const box_survey *boxes, uint32_t count)
{
    float width = boxes->bounds.max_x - boxes->bounds.min_x;
    float height = boxes->bounds.max_y - boxes->bounds.min_y;
    float size = boxes->largest_size;
    for (int tries = 0; tries < 6; tries++) {
        if ((width / size + 4) * (height / size + 3) <= (float)most_cells(count))
            return size;
        size *= 1.125F;
    }
    return boxes->largest_size;
}

static bool build(void *state, const qs_index_input *input)
{
    hash_grid *all = state;
    qs_index_input left = *input;
    if (!QS_RESERVE_IN(input->allocator, input->scratch, 3 * sizeof(uint32_t) * input->count) ||
        !QS_RESERVE_IN(input->allocator, &all->starts, (size_t)most_cells(input->count) + 64) ||
        !QS_RESERVE_IN(input->allocator, &all->cells, input->count) ||
        !qs_columns_reserve(input->allocator, &all->columns, input->count))
        return false;
    all->fitting = (void *)input->scratch->items;
    all->larger = all->fitting + input->count;
    all->unsorted_cells = all->larger + input->count;
    all->starts.count = all->cells.count = 0;
    all->level_count = 0;
    float cell = (float)input->settings[CELL];
    if (cell > 0 && !add_level(all, &left, survey(&left).bounds, cell * FILL))
        return false;
    /* Each level leaves at most a sixteenth, so there are enough. */
    while (left.count > 0) {
        box_survey boxes = survey(&left);
        if (boxes.largest_size <= 1.5F * boxes.mean_size)
            return fill_level(input->allocator, all, left.boxes, left.slots, left.count,
                              boxes.bounds, roomy_size(&boxes, left.count));
        if (!add_level(all, &left, boxes.bounds, qs_usual_size(&left)))
            return false;
    }
    return true;
}

/* Scans from the box at `begin` to the end of cell `last`, which may be round the table's end. */
static inline void scan_until(const grid_level *self, size_t begin, uint32_t last,
                              const qs_box *box, uint32_t slot, qs_scanner *scanner)
{
    if (last > self->mask) {
        qs_scan(scanner, &self->columns, begin, self->count, box, slot);
        begin = 0;
    }
    qs_scan(scanner, &self->columns, begin, self->starts[(last & self->mask) + 1], box, slot);
}

static void query_level(const grid_level *self, const qs_box *box, uint32_t slot,
                        qs_scanner *scanner)
{
    uint32_t left = qs_cell_at(box->min_x, self->cells_per_unit) - 1;
    uint32_t top = qs_cell_at(box->min_y, self->cells_per_unit) - 1;
    uint32_t columns = qs_cell_at(box->max_x, self->cells_per_unit) - left + 1;
    uint32_t rows = qs_cell_at(box->max_y, self->cells_per_unit) - top + 1;
    /* No cell may be scanned twice: rows that overlap are one run, which must not wrap onto itself.
     */
    uint64_t span = (uint64_t)(rows - 1) * self->row_length + columns;
    if (span > self->mask) {
        qs_scan(scanner, &self->columns, 0, self->count, box, slot);
        return;
    }
    if (columns >= self->row_length) {
        columns = (uint32_t)span;
        rows = 1;
    }
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t first = cell_at(self, left, top + row);
        scan_until(self, self->starts[first], first + columns - 1, box, slot, scanner);
    }
}

/* Each box looks only onwards: along its row, and in the row below. */
static void pair_singly(const grid_level *self, qs_slice some, qs_scanner *scanner)
{
    for (size_t i = some.begin; i < some.end && !scanner->sink->full; i++) {
        uint32_t cell = self->cells[i];
        uint32_t below = (cell + self->row_length - 1) & self->mask;
        qs_box box = qs_columns_box(&self->columns, i);
        scan_until(self, i + 1, cell + 1, &box, self->columns.slots[i], scanner);
        scan_until(self, self->starts[below], below + 2, &box, self->columns.slots[i], scanner);
    }
}

/* Runs are a few boxes long, and a loop over each would be mispredicted. So a vector of boxes looks
 * onwards together. */
static qs_scan_block block_of(const grid_level *self, uint32_t begin, uint32_t end)
{
    const uint32_t *first = self->starts + self->cells[begin];
    const uint32_t *last = self->starts + self->cells[end - 1];
    uint32_t far_begin = first[self->row_length - 1];
    return (qs_scan_block){begin, end, last[2], far_begin > last[2] ? far_begin : last[2],
                           last[self->row_length + 2]};
}

/* Takes a share of the blocks. None of the boxes may look round the table's end. */
static void pair_in_blocks(const grid_level *self, qs_slice boxes, qs_scanner *scanner)
{
    qs_slice own =
        qs_share_of(scanner->share, (boxes.end - boxes.begin + QS_SCAN_SLACK - 1) / QS_SCAN_SLACK);
    qs_scan_block blocks[BLOCKS_AT_ONCE];
    while (own.begin < own.end && !scanner->sink->full) {
        size_t count = 0;
        for (; count < BLOCKS_AT_ONCE && own.begin < own.end; own.begin++) {
            size_t begin = boxes.begin + own.begin * QS_SCAN_SLACK;
            size_t size = boxes.end - begin < QS_SCAN_SLACK ? boxes.end - begin : QS_SCAN_SLACK;
            qs_scan_block it = block_of(self, (uint32_t)begin, (uint32_t)(begin + size));
            scanner->box_tests +=
                size * (size - 1) / 2 + size * (it.near_end - it.end + it.far_end - it.far_begin);
            blocks[count++] = it;
        }
        scanner->kernels->blocks(scanner, &self->columns, blocks, count);
    }
}

/* A block looks at more than its boxes need, and would find again what the last boxes find round
 * the table's end. So if there are any of those, the first row is left out of the blocks too. */
static void pair_level(const grid_level *self, qs_scanner *scanner)
{
    size_t end = self->starts[self->mask - self->row_length];
    size_t begin = end < self->count ? self->starts[self->row_length + 1] : 0;
    qs_slice last = qs_share_of(scanner->share, self->count - end);
    pair_singly(self, qs_share_of(scanner->share, begin), scanner);
    pair_in_blocks(self, (qs_slice){begin, end}, scanner);
    pair_singly(self, (qs_slice){end + last.begin, end + last.end}, scanner);
}

static void pair_up(const void *state, qs_scanner *scanner)
{
    const hash_grid *all = state;
    for (const grid_level *self = all->levels; self < all->levels + all->level_count; self++) {
        qs_slice own = qs_share_of(scanner->share, self->count);
        pair_level(self, scanner);
        for (const grid_level *finer = all->levels; finer < self; finer++) {
            for (size_t i = own.begin; i < own.end; i++) {
                qs_box box = qs_columns_box(&self->columns, i);
                query_level(finer, &box, self->columns.slots[i], scanner);
            }
        }
    }
}

static void query(const void *state, const qs_box *box, uint32_t slot, qs_scanner *scanner)
{
    const hash_grid *all = state;
    for (int i = 0; i < all->level_count; i++)
        query_level(&all->levels[i], box, slot, scanner);
}

static qs_box bounds_of(const void *state)
{
    const hash_grid *all = state;
    qs_box bounds = all->levels->bounds;
    for (int i = 1; i < all->level_count; i++)
        bounds = qs_box_union(bounds, all->levels[i].bounds);
    return bounds;
}

static void list_cells(const void *state, qs_region_list *cells)
{
    const hash_grid *all = state;
    for (const grid_level *self = all->levels; self < all->levels + all->level_count; self++) {
        double scale = self->cells_per_unit;
        for (uint32_t i = 0, previous_x = 0, previous_y = 0; i < self->count; i++) {
            uint32_t x = qs_cell_at(self->columns.min_x[i], scale);
            uint32_t y = qs_cell_at(self->columns.min_y[i], scale);
            if (x != previous_x || y != previous_y)
                qs_region_list_add(cells, (qs_box){qs_cell_start(x, scale), qs_cell_start(y, scale),
                                                   qs_cell_start(x + 1, scale),
                                                   qs_cell_start(y + 1, scale)});
            previous_x = x;
            previous_y = y;
        }
    }
}

static void release(const qs_allocator *allocator, void *state)
{
    hash_grid *all = state;
    QS_FREE_ALL_IN(allocator, all->starts.items, all->cells.items);
    qs_columns_free(allocator, &all->columns);
}

const qs_index_type qs_hash_grid = {
    .settings = {[CELL] = {"grid.cell", "the side of a cell; auto fits nearly all bodies", "auto",
                           QS_WORDS("auto"), 1e-30, 1e30, false}},
    .state_size = sizeof(hash_grid),
    .build = build,
    .pair_up = pair_up,
    .query = query,
    .bounds = bounds_of,
    .cells = list_cells,
    .release = release,
};
