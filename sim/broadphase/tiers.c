#include "broadphase/tiers.h"

#include <string.h>

#include "base/memory.h"

typedef enum tier_name {
    STATIC,
    SETTLED,
    RECENT,
    TIER_COUNT
} tier_name;

typedef struct tier {
    QS_ARRAY(uint32_t) members;
    void *index;
} tier;

/* The first two tiers keep the boxes of slots that have since changed or gone. Those only make
 * extra pairs, which the host drops. */
typedef struct tiers {
    const qs_index_type *type;
    double settings[QS_MOST_INDEX_SETTINGS];
    tier tier[TIER_COUNT];
    QS_ARRAY(bool) is_recent; /* by slot */
    qs_scanner scanner;
} tiers;

static void destroy(void *state)
{
    tiers *all = state;
    for (int i = 0; i < TIER_COUNT; i++) {
        if (all->tier[i].index)
            all->type->release(all->tier[i].index);
        free(all->tier[i].index);
        free(all->tier[i].members.items);
    }
    free(all->is_recent.items);
    free(all);
}

void *qs_tiers_create(const qs_index_type *type, const double settings[QS_MOST_INDEX_SETTINGS],
                      qs_vector_path path)
{
    tiers *all = calloc(1, sizeof *all);
    if (!all)
        return NULL;
    all->type = type;
    memcpy(all->settings, settings, sizeof all->settings);
    all->scanner.kernel = qs_scan_kernel_for(path);
    for (int i = 0; i < TIER_COUNT; i++) {
        all->tier[i].index = calloc(1, type->state_size);
        if (!all->tier[i].index) {
            destroy(all);
            return NULL;
        }
    }
    return all;
}

static bool rebuild(tiers *all, tier_name name, const qs_slots *slots)
{
    tier *built = &all->tier[name];
    qs_index_input input = {all->settings, slots->boxes, built->members.items,
                            (uint32_t)built->members.count};
    return input.count == 0 || all->type->build(built->index, &input);
}

/* Keeps the members that are still present, and are recent or not as their tier should be. */
static void prune(tiers *all, tier_name name, const uint8_t *flags)
{
    tier *pruned = &all->tier[name];
    size_t kept = 0;
    for (size_t i = 0; i < pruned->members.count; i++) {
        uint32_t slot = pruned->members.items[i];
        pruned->members.items[kept] = slot;
        kept += (flags[slot] & QS_SLOT_PRESENT) && all->is_recent.items[slot] == (name == RECENT);
    }
    pruned->members.count = kept;
}

static bool admit_changed(tiers *all, const qs_slots *slots)
{
    tier *recent = &all->tier[RECENT];
    if (!QS_RESERVE(&all->is_recent, slots->count) ||
        !QS_RESERVE(&recent->members, recent->members.count + slots->changed_count))
        return false;
    for (; all->is_recent.count < slots->count; all->is_recent.count++)
        all->is_recent.items[all->is_recent.count] = false;
    prune(all, RECENT, slots->flags);
    for (size_t i = 0; i < slots->changed_count; i++) {
        uint32_t slot = slots->changed[i];
        recent->members.items[recent->members.count] = slot;
        recent->members.count += !all->is_recent.items[slot];
        all->is_recent.items[slot] = true;
    }
    return true;
}

/* Empties the recent tier into the other two. */
static bool settle(tiers *all, const qs_slots *slots)
{
    tier *recent = &all->tier[RECENT];
    size_t static_count = all->tier[STATIC].members.count;
    prune(all, SETTLED, slots->flags);
    for (size_t i = 0; i < recent->members.count; i++) {
        uint32_t slot = recent->members.items[i];
        tier *home = &all->tier[slots->flags[slot] & QS_SLOT_STATIC ? STATIC : SETTLED];
        all->is_recent.items[slot] = false;
        if (!QS_PUSH(&home->members, slot))
            return false;
    }
    recent->members.count = 0;
    if (all->tier[STATIC].members.count > static_count) {
        prune(all, STATIC, slots->flags);
        if (!rebuild(all, STATIC, slots))
            return false;
    }
    return rebuild(all, SETTLED, slots);
}

static bool update(void *state, const qs_slots *slots)
{
    tiers *all = state;
    if (slots->reset) {
        all->is_recent.count = 0;
        for (int i = 0; i < TIER_COUNT; i++)
            all->tier[i].members.count = 0;
    }
    if (!admit_changed(all, slots))
        return false;
    /* A query costs a few times what one box of a rebuild does. */
    if (3 * all->tier[RECENT].members.count > all->tier[SETTLED].members.count)
        return settle(all, slots);
    return rebuild(all, RECENT, slots);
}

static void query_each(tiers *all, tier_name name, const uint32_t *askers, size_t count,
                       const qs_slots *slots)
{
    const tier *asked = &all->tier[name];
    for (size_t i = 0; asked->members.count > 0 && i < count; i++)
        all->type->query(asked->index, &slots->boxes[askers[i]], askers[i], &all->scanner);
}

static bool pairs(void *state, const qs_slots *slots, qs_pair_sink *sink)
{
    tiers *all = state;
    all->scanner.sink = sink;
    all->scanner.share = (qs_share){0, 1};
    all->scanner.box_tests = 0;
    const tier *settled = &all->tier[SETTLED];
    if (all->tier[RECENT].members.count > 0) {
        all->type->pair_up(all->tier[RECENT].index, &all->scanner);
        query_each(all, SETTLED, slots->changed, slots->changed_count, slots);
        query_each(all, STATIC, slots->changed, slots->changed_count, slots);
    } else if (settled->members.count > 0) {
        all->type->pair_up(settled->index, &all->scanner);
        query_each(all, STATIC, settled->members.items, settled->members.count, slots);
    }
    qs_scanner_flush(&all->scanner);
    sink->box_tests += all->scanner.box_tests;
    return true;
}

void qs_tiers_cells(const void *state, qs_cells *cells)
{
    const tiers *all = state;
    for (int i = STATIC; i <= SETTLED; i++)
        if (all->type->cells && all->tier[i].members.count > 0)
            all->type->cells(all->tier[i].index, cells);
}

const qs_broadphase qs_tiers = {sizeof qs_tiers, NULL, update, pairs, destroy};
