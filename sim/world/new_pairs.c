#include "world/new_pairs.h"

#include "base/select.h"

enum {
    MOST_REJECTS_PER_BOX = 32 /* beyond this, a filtered search costs less */
};

static const qs_floats NO_BOX = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};

/* ---- Setting up ---- */

static qs_status start_plugin(qs_pair_finder *finder, const qs_world_def *def, qs_error *error)
{
    const qs_broadphase *plugin = def->plugin;
    if (plugin->size < offsetof(qs_broadphase, destroy) + sizeof plugin->destroy ||
        !plugin->create || !plugin->update || !plugin->pairs || !plugin->destroy)
        return QS_FAIL(error, QS_INVALID,
                       "the plugin's table lacks its size or one of its four functions");
    const char **texts = qs_allocate(finder->allocator, 2 * def->setting_count + 1, sizeof *texts);
    if (!texts)
        return QS_OUT_OF_MEMORY(error);
    for (size_t i = 0, count = 0; i < def->setting_count; i++) {
        if (qs_plugin_setting(def->settings[i].name)) {
            texts[count++] = qs_plugin_setting(def->settings[i].name);
            texts[count++] = def->settings[i].value;
        }
    }
    char message[256] = "it gave no reason";
    finder->plugin = plugin;
    finder->plugin_state = plugin->create(texts, message, sizeof message);
    qs_free(finder->allocator, texts);
    return finder->plugin_state
               ? QS_OK
               : QS_FAIL(error, QS_INVALID, "the plugin did not start: %.255s", message);
}

qs_status qs_pair_finder_init(qs_pair_finder *finder, const qs_world_def *def,
                              const qs_settings *settings, qs_vector_path path, qs_error *error)
{
    finder->found = qs_allocate(finder->allocator, def->threads, sizeof *finder->found);
    if (!finder->found)
        return QS_OUT_OF_MEMORY(error);
    finder->thread_count = def->threads;
    if (def->plugin)
        return start_plugin(finder, def, error);
    finder->indexes =
        qs_index_set_create(finder->allocator, settings->index, settings->index_settings, path);
    return finder->indexes ? QS_OK : QS_OUT_OF_MEMORY(error);
}

void qs_pair_finder_free(qs_pair_finder *finder)
{
    if (finder->plugin_state)
        finder->plugin->destroy(finder->plugin_state);
    qs_index_set_destroy(finder->indexes);
    for (uint32_t i = 0; i < finder->thread_count; i++)
        QS_FREE_ALL_IN(finder->allocator, finder->found[i].slow.items, finder->found[i].fast.items);
    QS_FREE_ALL_IN(finder->allocator, finder->found, finder->changed.items, finder->removed.items,
                   finder->groups.items, finder->listed.items, finder->sort_scratch.items,
                   finder->swept_boxes.boxes.items, finder->swept_boxes.owners.items,
                   finder->swept_boxes.targets.items);
}

/* ---- Changes to the bodies ---- */

bool qs_note_boxes(qs_pair_finder *finder, const uint32_t *group, size_t count, bool is_scattered)
{
    qs_indices *changed = &finder->changed;
    if (count == 0)
        return true;
    if (!QS_RESERVE_IN(finder->allocator, changed, changed->count + count))
        return false;
    memcpy(changed->items + changed->count, group, count * sizeof *group);
    changed->count += count;
    return QS_PUSH_IN(finder->allocator, &finder->groups,
                      (qs_box_group){(uint32_t)changed->count, is_scattered});
}

/* A plugin may have filed it by its filter or as a box that never changes, so it starts again. */
void qs_unlist(qs_pair_finder *finder, qs_bodies *bodies, uint32_t body)
{
    qs_clear_flags(bodies, body, QS_IN_BASE_PAIRS);
    if (body < finder->listed.count)
        finder->listed.items[body] = NO_BOX;
    if (finder->plugin)
        qs_reset_boxes(finder);
}

/* New and fast bodies have no base pairs. */
static bool unlist_new_and_fast(qs_pair_finder *finder, const qs_bodies *bodies)
{
    size_t count = bodies->count;
    if (!QS_RESERVE_IN(bodies->allocator, &finder->listed, count))
        return false;
    for (size_t i = finder->is_reset ? 0 : finder->listed.count; i < count; i++)
        finder->listed.items[i] = NO_BOX;
    finder->listed.count = count;
    for (size_t i = 0; i < bodies->fast.count; i++)
        finder->listed.items[bodies->fast.items[i]] = NO_BOX;
    return true;
}

static void list_boxes(qs_pair_finder *finder, const qs_bodies *bodies)
{
    qs_sides *listed = finder->listed.items;
    const qs_box *boxes = bodies->box;
    uint8_t *flags = bodies->flags;
    const uint32_t *changed = finder->changed.items;
    size_t slow_count = finder->changed.count - bodies->fast.count;
#pragma GCC unroll 4
    for (size_t i = 0; i < slow_count; i++) {
        size_t body = changed[i];
        listed[body] = qs_sides_of_box(&boxes[body]);
        flags[body] = (uint8_t)((flags[body] & ~QS_IS_CHANGED) | QS_IN_BASE_PAIRS);
    }
    for (size_t i = slow_count; i < finder->changed.count; i++)
        flags[changed[i]] &= (uint8_t) ~(QS_IS_CHANGED | QS_IN_BASE_PAIRS);
    for (size_t i = 0; i < finder->removed.count; i++)
        listed[finder->removed.items[i]] = NO_BOX;
}

void qs_forget_changes(qs_pair_finder *finder)
{
    finder->changed.count = finder->removed.count = finder->groups.count = 0;
    finder->is_reset = finder->any_shrank_early = false;
}

static qs_slots slots_of(const qs_pair_finder *finder, const qs_bodies *bodies)
{
    return (qs_slots){.size = sizeof(qs_slots),
                      .count = bodies->count,
                      .boxes = bodies->box,
                      .flags = bodies->flags,
                      .filters = bodies->filter,
                      .ids = bodies->id,
                      .changed = finder->changed.items,
                      .changed_count = finder->changed.count,
                      .removed = finder->removed.items,
                      .removed_count = finder->removed.count,
                      .reset = finder->is_reset};
}

/* The plugin interface has no way to renumber slots, so a plugin starts again. */
bool qs_pair_finder_renumber(qs_pair_finder *finder, const qs_bodies *bodies,
                             const uint32_t *new_index)
{
    if (finder->plugin) {
        qs_reset_boxes(finder);
        return true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < finder->listed.count; i++) {
        finder->listed.items[kept] = finder->listed.items[i];
        kept += new_index[i] != QS_NONE;
    }
    finder->listed.count = kept;
    qs_renumber(&finder->removed, new_index);
    qs_slots slots = slots_of(finder, bodies);
    return qs_index_set_renumber(finder->indexes, &slots, new_index);
}

/* ---- Taking the broadphase's answer ---- */

static inline bool admits(const qs_bodies *bodies, uint32_t a, uint32_t b)
{
    return qs_filters_admit(bodies->filter[a], bodies->filter[b]) &
           !(bodies->any_groups && bodies->body[a].group != 0 &&
             bodies->body[a].group == bodies->body[b].group);
}

/* Writes the keys of the pairs whose listed boxes do not meet, which include all fast pairs. */
static size_t keep_unlisted(uint64_t *keys, const qs_sides *listed, const uint32_t *a,
                            const uint32_t *b, size_t count)
{
    uint8_t gaps[QS_LARGEST_BATCH + QS_SELECT_SLACK];
    uint16_t places[QS_LARGEST_BATCH + QS_SELECT_SLACK];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        gaps[i] = qs_gaps_between(listed[a[i]], listed[b[i]]);
    size_t kept = qs_select(places, gaps, count);
    for (size_t i = 0; i < kept; i++)
        keys[i] = qs_key_for(a[places[i]], b[places[i]]);
    return kept;
}

static size_t keep_admitted(uint64_t *keys, size_t count, const qs_bodies *bodies)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = keys[i];
        keys[kept] = key;
        kept += admits(bodies, qs_key_a(key), qs_key_b(key));
    }
    return kept;
}

/* Moves the pairs of fast bodies to their own list; returns how many others there are. A chain of
 * swept boxes also meets itself. */
static size_t split_by_speed(uint64_t *keys, size_t count, qs_keys *fast, const uint8_t *flags)
{
    size_t slow = 0;
    uint64_t *next = fast->items + fast->count;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = keys[slow] = *next = keys[i];
        bool is_fast = (flags[qs_key_a(key)] | flags[qs_key_b(key)]) & QS_IS_FAST;
        next += is_fast & (qs_key_a(key) != qs_key_b(key));
        slow += !is_fast;
    }
    fast->count = (size_t)(next - fast->items);
    return slow;
}

/* Pairs that filters rule out are never listed, but their boxes may meet for long. */
static size_t count_rejects(const qs_bodies *bodies, const uint32_t *a, const uint32_t *b,
                            size_t count)
{
    size_t rejects = 0;
    for (size_t i = 0; i < count; i++)
        rejects += !admits(bodies, a[i], b[i]);
    return rejects;
}

/* False if the search is to stop. */
static bool make_room(qs_found_pairs *found, qs_keys *keys, size_t count)
{
    qs_pair_sink *sink = &found->sink;
    found->out_of_memory |=
        !sink->full && !QS_RESERVE_IN(found->bodies->allocator, keys, keys->count + count + 1);
    sink->full = found->out_of_memory || found->slow.count + found->fast.count > QS_MOST_PAIRS ||
                 found->rejects > found->most_rejects;
    return !sink->full;
}

static void collect_slow(qs_pair_sink *sink, const uint32_t *a, const uint32_t *b, size_t count)
{
    qs_found_pairs *found = (qs_found_pairs *)sink;
    if (!make_room(found, &found->slow, count))
        return;
    uint64_t *keys = found->slow.items + found->slow.count;
    size_t kept = keep_unlisted(keys, found->listed, a, b, count);
    if (found->bodies->any_filters) {
        kept = keep_admitted(keys, kept, found->bodies);
        found->rejects += count_rejects(found->bodies, a, b, count);
    }
    found->slow.count += kept;
}

static void collect_fast(qs_pair_sink *sink, const uint32_t *a, const uint32_t *b, size_t count)
{
    qs_found_pairs *found = (qs_found_pairs *)sink;
    if (!make_room(found, &found->fast, count))
        return;
    uint64_t *keys = found->fast.items + found->fast.count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i]) /* a chain of swept boxes also meets itself */
            keys[kept++] = qs_key_for(a[i], b[i]);
    size_t admitted = found->bodies->any_filters ? keep_admitted(keys, kept, found->bodies) : kept;
    found->rejects += kept - admitted;
    found->fast.count += admitted;
}

/* For pairs of both kinds. */
static void collect_any(qs_pair_sink *sink, const uint32_t *a, const uint32_t *b, size_t count)
{
    qs_found_pairs *found = (qs_found_pairs *)sink;
    size_t first = found->slow.count;
    collect_slow(sink, a, b, count);
    if (found->bodies->fast.count > 0 && make_room(found, &found->fast, count))
        found->slow.count =
            first + split_by_speed(found->slow.items + first, found->slow.count - first,
                                   &found->fast, found->bodies->flags);
}

static bool is_wanted(const qs_bodies *bodies, uint32_t a, uint32_t b)
{
    return (a != b) &
           ((bodies->flags[a] & bodies->flags[b] & (QS_IS_ALIVE | QS_IS_STATIC)) == QS_IS_ALIVE) &
           qs_boxes_meet(&bodies->box[a], &bodies->box[b]);
}

/* A plugin may report slots that do not exist, and any extra pairs. */
static void collect_from_plugin(qs_pair_sink *sink, const uint32_t *a, const uint32_t *b,
                                size_t count)
{
    qs_found_pairs *found = (qs_found_pairs *)sink;
    uint32_t firsts[QS_BATCH];
    uint32_t seconds[QS_BATCH];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!a || !b || a[i] >= found->bodies->count || b[i] >= found->bodies->count) {
            found->saw_bad_slot = true;
            return;
        }
        if (is_wanted(found->bodies, a[i], b[i])) {
            firsts[kept] = a[i];
            seconds[kept++] = b[i];
        }
        if (kept == QS_BATCH || i + 1 == count) {
            collect_any(sink, firsts, seconds, kept);
            kept = 0;
        }
    }
}

/* A plugin may also report a pair twice. */
static bool drop_repeats(const qs_allocator *allocator, qs_keys *keys, qs_keys *scratch,
                         uint32_t body_count)
{
    if (!qs_sort_keys(allocator, keys, scratch, body_count))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < keys->count; i++)
        if (kept == 0 || keys->items[i] != keys->items[kept - 1])
            keys->items[kept++] = keys->items[i];
    keys->count = kept;
    return true;
}

/* ---- Asking it ---- */

typedef struct finder_search {
    qs_pair_finder *finder;
    const qs_bodies *bodies;
    qs_slots slots;
} finder_search;

static qs_pair_sink *start_search(const finder_search *search, uint32_t thread,
                                  qs_pair_taker *collect, size_t most_rejects)
{
    qs_found_pairs *found = &search->finder->found[thread];
    found->sink = (qs_pair_sink){sizeof found->sink, collect, 0, false};
    found->bodies = search->bodies;
    found->listed = search->finder->listed.items;
    found->slow.count = found->fast.count = found->rejects = 0;
    found->most_rejects = most_rejects;
    return &found->sink;
}

static size_t most_rejects(const finder_search *search)
{
    size_t boxes = search->bodies->living_count + search->finder->swept_boxes.boxes.count;
    return MOST_REJECTS_PER_BOX * (boxes + 2048);
}

static void search_share(void *context, qs_share share)
{
    const finder_search *search = context;
    qs_index_set_pairs(search->finder->indexes, &search->slots, share,
                       start_search(search, share.index, collect_slow, most_rejects(search)),
                       search->bodies->fast.count > 0 ? collect_fast : NULL);
}

static uint32_t group_of(const void *context, uint32_t slot)
{
    return ((const qs_bodies *)context)->body[slot].group;
}

/* A thread gives up only once it has too many rejects by itself, so whether the total is too large
 * does not depend on the number of threads. */
static bool search_again_if_wasteful(const finder_search *search)
{
    qs_pair_finder *finder = search->finder;
    size_t rejects = 0;
    for (uint32_t i = 0; i < finder->searcher_count; i++)
        rejects += finder->found[i].rejects;
    if (rejects <= most_rejects(search))
        return true;
    finder->searcher_count = 1;
    return qs_index_set_filtered_pairs(finder->indexes, &search->slots, group_of, search->bodies,
                                       start_search(search, 0, collect_any, SIZE_MAX));
}

static bool ask_built_in(finder_search *search, qs_thread_pool *threads)
{
    qs_pair_finder *finder = search->finder;
    if (!qs_index_set_update(finder->indexes, &search->slots, &finder->groups, &finder->swept_boxes,
                             search->bodies->any_filters))
        return false;
    finder->searcher_count =
        qs_parallel_for(threads, 20 * finder->changed.count, search_share, search);
    return search_again_if_wasteful(search);
}

static bool ask_plugin(const finder_search *search)
{
    qs_pair_finder *finder = search->finder;
    qs_pair_sink *sink = start_search(search, 0, collect_from_plugin, SIZE_MAX);
    finder->searcher_count = 1;
    return finder->plugin->update(finder->plugin_state, &search->slots) &&
           finder->plugin->pairs(finder->plugin_state, &search->slots, sink) &&
           (sink->full || drop_repeats(finder->allocator, &finder->found->slow,
                                       &finder->sort_scratch, search->bodies->count));
}

static bool gather_fast_pairs(const qs_pair_finder *finder)
{
    for (uint32_t i = 1; i < finder->searcher_count; i++)
        if (!QS_APPEND_IN(finder->allocator, &finder->found->fast, &finder->found[i].fast))
            return false;
    return true;
}

qs_status qs_find_new_pairs(qs_pair_finder *finder, qs_bodies *bodies, qs_thread_pool *threads,
                            uint64_t *box_tests, qs_error *error)
{
    finder_search search = {finder, bodies, slots_of(finder, bodies)};
    bool is_idle = finder->changed.count == 0 && finder->removed.count == 0 && !finder->is_reset;
    finder->searcher_count = 0;
    finder->found->fast.count = 0;
    bool has_room =
        unlist_new_and_fast(finder, bodies) &&
        (is_idle || (finder->indexes ? ask_built_in(&search, threads) : ask_plugin(&search)));
    if (finder->found->saw_bad_slot)
        return QS_FAIL(error, QS_INVALID, "the broadphase reported a slot that does not exist");
    for (uint32_t i = 0; i < finder->thread_count; i++)
        has_room &= !finder->found[i].out_of_memory;
    if (!has_room || !gather_fast_pairs(finder))
        return QS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < finder->searcher_count; i++)
        *box_tests += finder->found[i].sink.box_tests;
    list_boxes(finder, bodies);
    return QS_OK;
}
