#include "broadphase/tiers.h"

#include <string.h>

typedef enum tier_name {
    STATIC,
    SETTLED,
    RECENT,
    STREAKS,
    TIER_COUNT
} tier_name;

typedef struct tier {
    QS_ARRAY(uint32_t) members; /* slots; for streaks, the numbers of their boxes */
    void *index;
} tier;

/* The first two tiers keep the boxes of slots that have since changed or gone. Those only make
 * extra pairs, which do no harm. */
struct qs_tiers {
    const qs_index_type *type;
    double settings[QS_MOST_INDEX_SETTINGS];
    qs_scan_kernel *kernel;
    tier tier[TIER_COUNT];
    QS_ARRAY(bool) is_recent; /* by slot */
    const qs_streaks *streaks;
    const qs_filter *filters; /* or NULL */
};

void qs_tiers_destroy(qs_tiers *all)
{
    if (!all)
        return;
    for (int i = 0; i < TIER_COUNT; i++) {
        if (all->tier[i].index)
            all->type->release(all->tier[i].index);
        QS_FREE_ALL(all->tier[i].index, all->tier[i].members.items);
    }
    QS_FREE_ALL(all->is_recent.items, all);
}

qs_tiers *qs_tiers_create(const qs_index_type *type, const double settings[QS_MOST_INDEX_SETTINGS],
                          qs_vector_path path)
{
    qs_tiers *all = calloc(1, sizeof *all);
    if (!all)
        return NULL;
    all->type = type;
    memcpy(all->settings, settings, sizeof all->settings);
    all->kernel = qs_scan_kernel_for(path);
    for (int i = 0; i < TIER_COUNT; i++) {
        all->tier[i].index = calloc(1, type->state_size);
        if (!all->tier[i].index) {
            qs_tiers_destroy(all);
            return NULL;
        }
    }
    return all;
}

/* ---- Updating ---- */

static bool rebuild(qs_tiers *all, tier_name name, const qs_box *boxes)
{
    tier *built = &all->tier[name];
    qs_index_input input = {all->settings, boxes, name == STREAKS ? NULL : all->filters,
                            built->members.items, (uint32_t)built->members.count};
    return input.count == 0 || all->type->build(built->index, &input);
}

/* Keeps the members that are still present, and are recent or not as their tier should be. */
static void prune(qs_tiers *all, tier_name name, const uint8_t *flags)
{
    uint32_t *members = all->tier[name].members.items;
    const bool *is_recent = all->is_recent.items;
    size_t kept = 0;
    for (size_t i = 0, count = all->tier[name].members.count; i < count; i++) {
        uint32_t slot = members[kept] = members[i];
        kept += (size_t)((flags[slot] & QS_SLOT_PRESENT) & (is_recent[slot] == (name == RECENT)));
    }
    all->tier[name].members.count = kept;
}

static bool admit_changed(qs_tiers *all, const qs_slots *slots)
{
    tier *recent = &all->tier[RECENT];
    if (!QS_RESERVE(&all->is_recent, slots->count) ||
        !QS_RESERVE(&recent->members, recent->members.count + slots->changed_count))
        return false;
    bool *is_recent = all->is_recent.items;
    while (all->is_recent.count < slots->count)
        is_recent[all->is_recent.count++] = false;
    prune(all, RECENT, slots->flags);
    size_t count = recent->members.count;
    for (size_t i = 0; i < slots->changed_count; i++) {
        uint32_t slot = recent->members.items[count] = slots->changed[i];
        count += !is_recent[slot];
        is_recent[slot] = true;
    }
    recent->members.count = count;
    return true;
}

/* Empties the recent tier into the first two. */
static bool settle(qs_tiers *all, const qs_slots *slots)
{
    tier *statics = &all->tier[STATIC];
    tier *settled = &all->tier[SETTLED];
    tier *recent = &all->tier[RECENT];
    size_t static_count = statics->members.count;
    prune(all, SETTLED, slots->flags);
    size_t count = settled->members.count;
    if (!QS_RESERVE(&settled->members, count + recent->members.count))
        return false;
    for (size_t i = 0; i < recent->members.count; i++) {
        uint32_t slot = recent->members.items[i];
        all->is_recent.items[slot] = false;
        if (!(slots->flags[slot] & QS_SLOT_STATIC))
            settled->members.items[count++] = slot;
        else if (!QS_PUSH(&statics->members, slot))
            return false;
    }
    settled->members.count = count;
    recent->members.count = 0;
    if (statics->members.count > static_count) {
        prune(all, STATIC, slots->flags);
        if (!rebuild(all, STATIC, slots->boxes))
            return false;
    }
    return rebuild(all, SETTLED, slots->boxes);
}

static bool index_streaks(qs_tiers *all, const qs_streaks *streaks)
{
    tier *links = &all->tier[STREAKS];
    all->streaks = streaks;
    if (!QS_RESERVE(&links->members, streaks->targets.count))
        return false;
    for (links->members.count = 0; links->members.count < streaks->targets.count;
         links->members.count++)
        links->members.items[links->members.count] = streaks->targets.items[links->members.count];
    return rebuild(all, STREAKS, streaks->boxes.items);
}

bool qs_tiers_update(qs_tiers *all, const qs_slots *slots, const qs_streaks *streaks,
                     bool any_filters)
{
    all->filters = any_filters ? slots->filters : NULL;
    if (slots->reset) {
        all->is_recent.count = 0;
        for (int i = 0; i < TIER_COUNT; i++)
            all->tier[i].members.count = 0;
    }
    if (!admit_changed(all, slots) || !index_streaks(all, streaks))
        return false;
    /* A query costs a few times what one box of a rebuild does. */
    if (3 * all->tier[RECENT].members.count > all->tier[SETTLED].members.count)
        return settle(all, slots);
    return rebuild(all, RECENT, slots->boxes);
}

/* ---- Searching ---- */

static void pair_up(const qs_tiers *all, tier_name name, qs_scanner *scanner)
{
    if (all->tier[name].members.count > 0)
        all->type->pair_up(all->tier[name].index, scanner);
}

static qs_filter filter_of(const qs_tiers *all, uint32_t slot)
{
    return all->filters ? all->filters[slot] : QS_NO_FILTER;
}

static void query_slots(const qs_tiers *all, tier_name name, const uint32_t *askers, size_t count,
                        const qs_box *boxes, qs_scanner *scanner)
{
    qs_slice own = qs_share_of(scanner->share, count);
    for (size_t i = own.begin; all->tier[name].members.count > 0 && i < own.end; i++) {
        scanner->filter = filter_of(all, askers[i]);
        all->type->query(all->tier[name].index, &boxes[askers[i]], askers[i], scanner);
    }
}

static void query_streaks(const qs_tiers *all, tier_name name, qs_scanner *scanner)
{
    const qs_streaks *streaks = all->streaks;
    qs_slice own = qs_share_of(scanner->share, streaks->boxes.count);
    for (size_t i = own.begin; all->tier[name].members.count > 0 && i < own.end; i++) {
        uint32_t owner = streaks->owners.items[i];
        scanner->filter = filter_of(all, owner);
        all->type->query(all->tier[name].index, &streaks->boxes.items[i],
                         scanner->owners ? (uint32_t)i : owner, scanner);
    }
}

void qs_tiers_pairs(const qs_tiers *all, const qs_slots *slots, qs_share share, qs_pair_sink *sink)
{
    qs_scanner scanner;
    qs_scanner_start(&scanner, all->kernel, share, sink);
    const tier *settled = &all->tier[SETTLED];
    if (all->tier[RECENT].members.count > 0) {
        pair_up(all, RECENT, &scanner);
        query_slots(all, SETTLED, slots->changed, slots->changed_count, slots->boxes, &scanner);
        query_slots(all, STATIC, slots->changed, slots->changed_count, slots->boxes, &scanner);
    } else {
        pair_up(all, SETTLED, &scanner);
        query_slots(all, STATIC, settled->members.items, settled->members.count, slots->boxes,
                    &scanner);
    }
    for (tier_name name = STATIC; name < STREAKS; name++)
        query_streaks(all, name, &scanner);
    qs_scanner_flush(&scanner);
    scanner.owners = all->streaks->owners.items;
    query_streaks(all, STREAKS, &scanner);
    qs_scanner_flush(&scanner);
    sink->box_tests += scanner.box_tests;
}

void qs_tiers_cells(const qs_tiers *all, qs_cells *cells)
{
    for (int i = STATIC; i <= SETTLED; i++)
        if (all->type->cells && all->tier[i].members.count > 0)
            all->type->cells(all->tier[i].index, cells);
}
