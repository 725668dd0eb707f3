#include "broadphase/index_set.h"

#include <string.h>

#include "broadphase/filtered_search.h"

enum {
    MOST_PARTS = UINT8_MAX,
    NO_PART = MOST_PARTS,
    LARGE_GROUP = 8192,
    STATIC_PART_RATIO = 8 /* each static part is this many times the size of the next, or more */
};

typedef struct index_part {
    void *index;
    qs_box bounds;
    uint32_t size;    /* its entries */
    uint32_t current; /* those of them whose slots have not changed or gone since */
    uint32_t room;    /* the most that its memory has held */
    bool is_static, is_scattered;
    QS_ARRAY(uint32_t) statics; /* its slots, if it is static */
} index_part;

struct qs_index_set {
    const qs_allocator *allocator;
    const qs_index_type *type;
    double settings[QS_MOST_INDEX_SETTINGS];
    const qs_scan_kernels *kernels;
    const qs_filter *filters; /* or NULL */

    index_part parts[MOST_PARTS + 1]; /* the last only takes the counting for NO_PART */
    uint8_t by_age[MOST_PARTS];       /* their numbers: those in use, oldest first, then the rest */
    uint32_t used, first_new;         /* places in `by_age` */
    QS_ARRAY(uint8_t) part_of;        /* by slot: the part with its current entry */
    QS_ARRAY(uint32_t) gathered;      /* slots for the next parts to be built */
    qs_index_scratch scratch;
    size_t largest_group; /* that the scratch has served */

    const qs_swept_boxes *swept_boxes;
    qs_columns swept_columns;
    void *swept_targets; /* an index */
    qs_filtered_search filtered;
};

static void release(const qs_index_set *set, void **index)
{
    if (*index)
        set->type->release(set->allocator, *index);
    qs_free(set->allocator, *index);
    *index = NULL;
}

void qs_index_set_destroy(qs_index_set *set)
{
    if (!set)
        return;
    for (int i = 0; i < MOST_PARTS; i++) {
        release(set, &set->parts[i].index);
        qs_free(set->allocator, set->parts[i].statics.items);
    }
    release(set, &set->swept_targets);
    qs_columns_free(set->allocator, &set->swept_columns);
    qs_filtered_search_free(&set->filtered, set->type);
    QS_FREE_ALL_IN(set->allocator, set->part_of.items, set->gathered.items, set->scratch.items,
                   set);
}

qs_index_set *qs_index_set_create(const qs_allocator *allocator, const qs_index_type *type,
                                  const double settings[QS_MOST_INDEX_SETTINGS],
                                  qs_vector_path path)
{
    qs_index_set *set = qs_allocate(allocator, 1, sizeof *set);
    if (!set)
        return NULL;
    set->allocator = set->filtered.allocator = allocator;
    set->type = type;
    memcpy(set->settings, settings, sizeof set->settings);
    set->kernels = qs_scan_kernels_for(path);
    for (int i = 0; i < MOST_PARTS; i++)
        set->by_age[i] = (uint8_t)i;
    return set;
}

/* ---- Updating ---- */

static bool build(qs_index_set *set, void **index, qs_index_input input)
{
    input.settings = set->settings;
    input.scratch = &set->scratch;
    input.allocator = set->allocator;
    if (!*index)
        *index = qs_allocate(set->allocator, 1, set->type->state_size);
    return *index && set->type->build(*index, &input);
}

static void retire_entries(qs_index_set *set, const uint32_t *slots, size_t count)
{
    uint8_t *part_of = set->part_of.items;
    for (size_t i = 0; i < count;) {
        /* Most are in the same part as the one before. */
        uint8_t number = part_of[slots[i]];
        size_t first = i;
        for (; i < count && part_of[slots[i]] == number; i++)
            part_of[slots[i]] = NO_PART;
        set->parts[number].current -= (uint32_t)(i - first);
    }
}

static void drop_empty_parts(qs_index_set *set)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->used; i++) {
        uint8_t number = set->by_age[i];
        set->by_age[i] = set->by_age[kept];
        set->by_age[kept] = number;
        kept += set->parts[number].current > 0;
    }
    set->used = kept;
}

/* Takes the spare part whose memory suits best: the smallest that is nearly enough, or else the
 * largest. One that is far too large gives its memory back. */
static uint8_t take_spare_part(qs_index_set *set, uint32_t size)
{
    uint8_t *spare = set->by_age + set->used++;
    for (uint8_t *other = spare + 1; other < set->by_age + MOST_PARTS && set->parts[*other].room;
         other++) {
        uint8_t number = *other;
        uint32_t best = set->parts[*spare].room;
        uint32_t offered = set->parts[number].room;
        if (best < size / 2 ? offered > best : offered >= size / 2 && offered < best) {
            *other = *spare;
            *spare = number;
        }
    }
    index_part *part = &set->parts[*spare];
    if (part->room / 4 > size + QS_BATCH)
        release(set, &part->index);
    part->room = part->index && part->room > size ? part->room : size;
    return *spare;
}

static qs_box bounds_of(const qs_box *boxes, const uint32_t *members, uint32_t count)
{
    qs_box_sum bounds = qs_box_sum_of(&boxes[members[0]]);
    for (uint32_t i = 1; i < count; i++)
        bounds = qs_box_sum_add(bounds, &boxes[members[i]]);
    return qs_box_sum_total(bounds);
}

static bool fill_part(qs_index_set *set, index_part *part, const qs_box *boxes,
                      const uint32_t *members, uint32_t count)
{
    part->size = part->current = count;
    if (part->is_static) {
        if (!QS_RESERVE_IN(set->allocator, &part->statics, count))
            return false;
        memcpy(part->statics.items, members, count * sizeof *members);
        part->statics.count = count;
    }
    qs_index_input input = {
        .boxes = boxes, .filters = set->filters, .slots = members, .count = count};
    if (!build(set, &part->index, input))
        return false;
    part->bounds =
        set->type->bounds ? set->type->bounds(part->index) : bounds_of(boxes, members, count);
    return true;
}

static bool add_part(qs_index_set *set, const qs_slots *slots, const uint32_t *members,
                     uint32_t count, bool is_scattered)
{
    QS_ASSERT(count > 0 && set->used < MOST_PARTS);
    if (set->used == MOST_PARTS)
        return false;
    uint8_t number = take_spare_part(set, count);
    index_part *part = &set->parts[number];
    uint8_t *part_of = set->part_of.items;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        part_of[members[i]] = number;
    part->is_static = slots->flags[members[0]] & QS_SLOT_STATIC;
    part->is_scattered = is_scattered;
    return fill_part(set, part, slots->boxes, members, count);
}

/* Static parts would never be reused, so a new one takes in those that are not much larger. Each
 * box is then indexed again only a few times, however many follow it one by one. */
static bool gather_statics(qs_index_set *set, const uint32_t *added, size_t count)
{
    if (!QS_RESERVE_IN(set->allocator, &set->gathered, count))
        return false;
    memcpy(set->gathered.items, added, count * sizeof *added);
    for (uint32_t age = set->first_new; age-- > 0;) {
        index_part *part = &set->parts[set->by_age[age]];
        if (!part->is_static)
            continue;
        if (part->current > STATIC_PART_RATIO * count)
            break;
        if (!QS_RESERVE_IN(set->allocator, &set->gathered, count + part->current))
            return false;
        for (size_t i = 0; i < part->statics.count; i++)
            if (set->part_of.items[part->statics.items[i]] == set->by_age[age])
                set->gathered.items[count++] = part->statics.items[i];
        part->current = 0;
    }
    set->gathered.count = count;
    return true;
}

static bool add_static_part(qs_index_set *set, const qs_slots *slots, const uint32_t *added,
                            size_t count)
{
    return gather_statics(set, added, count) &&
           add_part(set, slots, set->gathered.items, (uint32_t)set->gathered.count, false);
}

static bool index_swept_boxes(qs_index_set *set, const qs_swept_boxes *swept)
{
    set->swept_boxes = swept;
    if (swept->boxes.count == 0)
        return true;
    if (!qs_columns_reserve(set->allocator, &set->swept_columns, swept->boxes.count))
        return false;
    for (uint32_t i = 0; i < swept->boxes.count; i++)
        qs_columns_put(&set->swept_columns, i, swept->boxes.items[i], i);
    return build(set, &set->swept_targets,
                 (qs_index_input){.boxes = swept->boxes.items,
                                  .slots = swept->targets.items,
                                  .count = (uint32_t)swept->targets.count});
}

/* A short cut for retire_entries, if every box that is not static has changed. The new parts will
 * overwrite their `part_of`. */
static void retire_moving_parts(qs_index_set *set, const qs_slots *slots,
                                const qs_box_groups *groups)
{
    for (uint32_t i = 0, begin = 0; i < groups->count; begin = groups->items[i++].end)
        if (slots->flags[slots->changed[begin]] & QS_SLOT_STATIC)
            retire_entries(set, slots->changed + begin, groups->items[i].end - begin);
    for (const uint8_t *number = set->by_age; number < set->by_age + set->used; number++)
        if (!set->parts[*number].is_static)
            set->parts[*number].current = 0;
}

static bool retire_changed(qs_index_set *set, const qs_slots *slots, const qs_box_groups *groups)
{
    for (; slots->reset && set->used > 0; set->used--)
        set->parts[set->by_age[set->used - 1]].current = 0;
    size_t known = slots->reset ? 0 : set->part_of.count;
    if (!QS_RESERVE_IN(set->allocator, &set->part_of, slots->count + 1))
        return false;
    memset(set->part_of.items + known, NO_PART, slots->count - known);
    set->part_of.count = slots->count;
    retire_entries(set, slots->removed, slots->removed_count);
    if (groups->has_all_moving)
        retire_moving_parts(set, slots, groups);
    else
        retire_entries(set, slots->changed, slots->changed_count);
    drop_empty_parts(set);
    return true;
}

/* A large world is indexed whole in its first frame, and seldom needs that much memory again. */
static void trim_scratch(qs_index_set *set, const qs_box_groups *groups)
{
    size_t largest = 0;
    for (uint32_t i = 0, begin = 0; i < groups->count; begin = groups->items[i++].end)
        largest = groups->items[i].end - begin > largest ? groups->items[i].end - begin : largest;
    if (largest < set->largest_group / 4 && set->largest_group > LARGE_GROUP) {
        qs_free(set->allocator, set->scratch.items);
        set->scratch = (qs_index_scratch){0};
        set->largest_group = 0;
    }
    set->largest_group = largest > set->largest_group ? largest : set->largest_group;
}

bool qs_index_set_update(qs_index_set *set, const qs_slots *slots, const qs_box_groups *groups,
                         const qs_swept_boxes *swept_boxes, bool any_filters)
{
    set->filters = any_filters ? slots->filters : NULL;
    if (!retire_changed(set, slots, groups))
        return false;
    set->first_new = set->used;
    trim_scratch(set, groups);
    for (uint32_t i = 0, begin = 0; i < groups->count; begin = groups->items[i++].end) {
        const uint32_t *members = slots->changed + begin;
        uint32_t count = groups->items[i].end - begin;
        if (!(slots->flags[*members] & QS_SLOT_STATIC
                  ? add_static_part(set, slots, members, count)
                  : add_part(set, slots, members, count, groups->items[i].is_scattered)))
            return false;
    }
    return index_swept_boxes(set, swept_boxes);
}

/* Each part is built anew from its current entries, whose pairs are all known already. */
bool qs_index_set_renumber(qs_index_set *set, const qs_slots *slots, const uint32_t *new_slot)
{
    uint32_t next[MOST_PARTS]; /* where each part's next slot goes in `gathered` */
    uint32_t total = 0;
    for (const uint8_t *number = set->by_age; number < set->by_age + set->used; number++) {
        next[*number] = total;
        total += set->parts[*number].current;
    }
    if (!QS_RESERVE_IN(set->allocator, &set->gathered, total))
        return false;
    uint8_t *part_of = set->part_of.items;
    uint32_t kept = 0;
    for (size_t i = 0; i < set->part_of.count; i++) {
        uint8_t number = part_of[kept] = part_of[i];
        if (number != NO_PART)
            set->gathered.items[next[number]++] = kept;
        kept += new_slot[i] != UINT32_MAX;
    }
    set->part_of.count = kept;
    set->filters = set->filters ? slots->filters : NULL;
    for (const uint8_t *number = set->by_age; number < set->by_age + set->used; number++) {
        index_part *part = &set->parts[*number];
        if (part->current > 0 &&
            !fill_part(set, part, slots->boxes, set->gathered.items + next[*number] - part->current,
                       part->current))
            return false;
    }
    return true;
}

/* ---- Searching ---- */

/* Pairs two parts in two steps. The first finds the boxes of one that reach the other's bounds,
 * and the second puts those to the other's index, several at a time. */
typedef struct part_search {
    qs_pair_sink sink; /* takes what the first step finds; first, so that it leads back here */
    const qs_index_set *set;
    const qs_box *boxes;
    qs_scanner near, found; /* of the two steps */
    const void *target;
    qs_askers askers;
    uint32_t wait; /* for its turn: threads take the sets of askers in turn */
} part_search;

static void ask(part_search *self)
{
    const qs_index_set *set = self->set;
    qs_askers *askers = &self->askers;
    qs_scanner *found = &self->found;
    if (askers->count > 0 && self->wait-- == 0) {
        self->wait = found->share.count - 1;
        if (set->type->query_many) {
            set->type->query_many(self->target, askers, found);
        } else {
            for (size_t i = 0; i < askers->count; i++) {
                qs_box box = qs_columns_box(&askers->columns, i);
                set->type->query(self->target, &box, askers->columns.slots[i], found);
            }
        }
    }
    askers->count = 0;
    found->filter = self->set->filters ? (qs_filter){0, 0} : QS_NO_FILTER;
    self->sink.full = found->sink->full;
}

static inline void add_asker(part_search *self, qs_box box, uint32_t number, uint32_t slot)
{
    qs_columns_put(&self->askers.columns, self->askers.count, box, number);
    if (self->set->filters)
        self->found.filter = qs_filter_union(self->found.filter, self->set->filters[slot]);
    if (++self->askers.count == QS_MOST_ASKERS)
        ask(self);
}

static void add_near_slots(qs_pair_sink *sink, const uint32_t *parts, const uint32_t *slots,
                           size_t count)
{
    part_search *self = (part_search *)sink;
    for (size_t i = 0; i < count; i++)
        if (self->set->part_of.items[slots[i]] == parts[i])
            add_asker(self, self->boxes[slots[i]], slots[i], slots[i]);
}

static void add_near_swept_boxes(qs_pair_sink *sink, const uint32_t *unused, const uint32_t *boxes,
                                 size_t count)
{
    (void)unused;
    part_search *self = (part_search *)sink;
    const qs_swept_boxes *swept = self->set->swept_boxes;
    for (size_t i = 0; i < count; i++) {
        uint32_t owner = swept->owners.items[boxes[i]];
        add_asker(self, swept->boxes.items[boxes[i]], owner, owner);
    }
}

static void start_asking(part_search *self, uint8_t number)
{
    const index_part *part = &self->set->parts[number];
    self->target = part->index;
    if (part->current < part->size)
        qs_scanner_keep_only(&self->found, self->set->part_of.items, number);
}

static void finish_asking(part_search *self)
{
    qs_scanner_flush(&self->near);
    ask(self);
    if (self->found.part_of)
        qs_scanner_keep_only(&self->found, NULL, 0);
}

static void find_near(part_search *self, uint8_t number, const qs_box *bounds)
{
    self->set->type->query(self->set->parts[number].index, bounds, number, &self->near);
}

static double area_of(const qs_box *box)
{
    return ((double)box->max_x - box->min_x) * ((double)box->max_y - box->min_y);
}

/* The sparser of two parts has fewer boxes in the area that they share, so it should ask. Size
 * comes first, since one far outlier makes any part look sparse. */
static bool should_ask(const index_part *part, const index_part *other)
{
    return 4 * part->size < other->size ||
           2 * part->size * area_of(&other->bounds) < other->size * area_of(&part->bounds);
}

/* The older parts that ask the new one all do so together, at the end. */
static void pair_with_older(part_search *self, uint32_t age)
{
    const qs_index_set *set = self->set;
    const index_part *part = &set->parts[set->by_age[age]];
    uint8_t asking[MOST_PARTS];
    size_t count = 0;
    for (const uint8_t *number = set->by_age; number < set->by_age + age; number++) {
        const index_part *other = &set->parts[*number];
        asking[count] = *number;
        count += qs_boxes_meet(&part->bounds, &other->bounds) & (other->current > 0) &
                 !(part->is_static & other->is_static);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (should_ask(part, &set->parts[asking[i]])) {
            start_asking(self, asking[i]);
            find_near(self, set->by_age[age], &set->parts[asking[i]].bounds);
            finish_asking(self);
        } else {
            asking[kept++] = asking[i];
        }
    }
    start_asking(self, set->by_age[age]);
    for (size_t i = 0; i < kept; i++)
        find_near(self, asking[i], &part->bounds);
    finish_asking(self);
}

static void pair_swept_boxes(part_search *self)
{
    const qs_index_set *set = self->set;
    const qs_swept_boxes *swept = set->swept_boxes;
    self->sink.emit = add_near_swept_boxes;
    for (const uint8_t *number = set->by_age; number < set->by_age + set->used; number++) {
        start_asking(self, *number);
        qs_scan(&self->near, &set->swept_columns, 0, swept->boxes.count,
                &set->parts[*number].bounds, 0);
        finish_asking(self);
    }
    qs_scanner_flush(&self->found);
    self->found.owners = swept->owners.items;
    self->found.filter = QS_NO_FILTER;
    qs_slice own = qs_share_of(self->found.share, swept->boxes.count);
    for (size_t i = own.begin; i < own.end; i++)
        set->type->query(set->swept_targets, &swept->boxes.items[i], (uint32_t)i, &self->found);
}

void qs_index_set_pairs(const qs_index_set *set, const qs_slots *slots, qs_share share,
                        qs_pair_sink *sink, qs_pair_taker *for_last_group)
{
    part_search self;
    self.sink = (qs_pair_sink){sizeof self.sink, add_near_slots, 0, false};
    self.set = set;
    self.boxes = slots->boxes;
    self.wait = share.index;
    qs_askers_start(&self.askers);
    qs_scanner_start(&self.near, set->kernels, (qs_share){0, 1}, &self.sink);
    qs_scanner_start(&self.found, set->kernels, share, sink);
    ask(&self);
    for (uint32_t age = set->first_new; age < set->used; age++) {
        if (for_last_group && age + 1 == set->used) {
            qs_scanner_flush(&self.found);
            sink->emit = for_last_group;
        }
        if (!set->parts[set->by_age[age]].is_static)
            set->type->pair_up(set->parts[set->by_age[age]].index, &self.found);
        pair_with_older(&self, age);
    }
    if (set->swept_boxes->boxes.count > 0)
        pair_swept_boxes(&self);
    qs_scanner_flush(&self.found);
    /* Every thread takes the whole of the first step. */
    sink->box_tests += self.found.box_tests + (share.index == 0 ? self.near.box_tests : 0);
}

bool qs_index_set_filtered_pairs(qs_index_set *set, const qs_slots *slots,
                                 qs_group_getter *group_of, const void *context, qs_pair_sink *sink)
{
    const qs_swept_boxes *swept = set->swept_boxes;
    bool added = true;
    qs_filtered_search_start(&set->filtered);
    for (uint32_t slot = 0; added && slot < slots->count; slot++)
        if (slots->flags[slot] & QS_SLOT_PRESENT)
            added = qs_filtered_search_add(&set->filtered, slots->boxes[slot], slot,
                                           group_of(context, slot));
    for (size_t i = 0; added && i < swept->boxes.count; i++)
        added =
            qs_filtered_search_add(&set->filtered, swept->boxes.items[i], swept->owners.items[i],
                                   group_of(context, swept->owners.items[i]));
    qs_scanner scanner;
    qs_scanner_start(&scanner, set->kernels, (qs_share){0, 1}, sink);
    if (!added ||
        !qs_filtered_search_run(&set->filtered, set->type, set->settings, slots, &scanner))
        return false;
    sink->box_tests += scanner.box_tests;
    return true;
}

void qs_index_set_query(const qs_index_set *set, const qs_box *box, qs_pair_sink *sink)
{
    uint8_t near[MOST_PARTS];
    size_t count = 0;
    for (const uint8_t *number = set->by_age; number < set->by_age + set->used; number++) {
        near[count] = *number;
        count +=
            qs_boxes_meet(box, &set->parts[*number].bounds) & (set->parts[*number].current > 0);
    }
    qs_scanner scanner;
    qs_scanner_start(&scanner, set->kernels, (qs_share){0, 1}, sink);
    for (size_t i = 0; i < count; i++) {
        qs_scanner_keep_only(&scanner, set->part_of.items, near[i]);
        set->type->query(set->parts[near[i]].index, box, 0, &scanner);
    }
    qs_scanner_flush(&scanner);
    sink->box_tests += scanner.box_tests;
}

void qs_index_set_cells(const qs_index_set *set, qs_region_list *cells)
{
    for (uint32_t age = 0; set->type->cells && age < set->used; age++) {
        const index_part *part = &set->parts[set->by_age[age]];
        if (part->current > 0 && !part->is_scattered)
            set->type->cells(part->index, cells);
    }
}
