/* The exact tests, and what follows when a pair begins to touch. */
#include "world/world.h"

enum {
    CACHE_LINE = 64
};

static bool inner_circles_touch(const qs_bodies *bodies, uint32_t a, uint32_t b)
{
    double reach = (double)bodies->inner[a] + bodies->inner[b];
    return qs_circles_touch(bodies->position[a], bodies->position[b], reach * fabs(reach));
}

/* Always in creation order, so that the answer cannot depend on who asks. */
static bool shapes_touch(const qs_world *world, uint32_t a, uint32_t b)
{
    qs_shape first = qs_shape_at(&world->bodies, a, world->bodies.position[a]);
    qs_shape second = qs_shape_at(&world->bodies, b, world->bodies.position[b]);
    return a < b ? world->touch(&first, &second) : world->touch(&second, &first);
}

bool qs_pair_touches(const qs_world *world, uint32_t a, uint32_t b)
{
    const qs_bodies *bodies = &world->bodies;
    return !((bodies->flags[a] | bodies->flags[b]) & QS_IS_SHAPED) ||
           inner_circles_touch(bodies, a, b) || shapes_touch(world, a, b);
}

static void hit(qs_world *world, uint32_t index, double t)
{
    qs_bodies *bodies = &world->bodies;
    qs_body *body = &bodies->body[index];
    if (!(bodies->flags[index] & QS_IS_REACTIVE))
        return;
    if (body->pierce > 0) {
        body->pierce--;
    } else if (body->on_hit == QS_HIT_STOP) {
        bodies->velocity[index] = (qs_vec2){0, 0};
        qs_clear_flags(bodies, index, QS_IS_FAST);
    } else {
        qs_note_waypoint(world, index, t, bodies->position[index]);
        qs_remove(world, index);
    }
}

bool qs_pair_hits(qs_world *world, uint64_t key, double t)
{
    const uint8_t *flags = world->bodies.flags;
    if (!(flags[qs_key_a(key)] & flags[qs_key_b(key)] & QS_IS_ALIVE))
        return false;
    hit(world, qs_key_a(key), t);
    hit(world, qs_key_b(key), t);
    return true;
}

static void note_early_begin(qs_world *world, uint64_t key, double t)
{
    qs_events *events = &world->events;
    qs_event begin = {.type = QS_BEGIN,
                      .a = world->bodies.id[qs_key_a(key)],
                      .b = world->bodies.id[qs_key_b(key)],
                      .t = t};
    qs_locate(&world->bodies, key, &begin);
    qs_check_memory(world, QS_PUSH(&events->early, begin) &&
                               QS_PUSH(&events->early_times, (qs_timed){t, key, 0}));
}

void qs_pair_found(qs_world *world, uint32_t pair, double t)
{
    qs_pair_bits *bits = qs_bits_of(world, pair);
    if (!((bits->was | bits->found) & qs_pair_bit(pair))) {
        uint64_t key = qs_key_of(world, pair);
        if (!qs_pair_hits(world, key, t))
            return;
        note_early_begin(world, key, t);
    }
    bits->found |= qs_pair_bit(pair);
}

static void prefetch_core(const qs_core *core)
{
    for (size_t offset = 0; core && offset < 4 * CACHE_LINE; offset += CACHE_LINE)
        __builtin_prefetch((const char *)core + offset);
}

/* qs_pair_touches for a word of pairs. In passes, their waits for memory overlap. */
static void test_shapes(const qs_world *world, const qs_pairs *pairs, size_t word)
{
    const qs_bodies *bodies = &world->bodies;
    qs_pair_bits *bits = &pairs->bits[word];
    uint64_t unsure = 0;
    uint64_t apart = 0;
    uint32_t i;
    QS_EACH_BIT (i, bits->touching & bits->shaped, word)
        unsure |= (uint64_t)!inner_circles_touch(bodies, qs_key_a(pairs->keys[i]),
                                                 qs_key_b(pairs->keys[i]))
                  << i % 64;
    QS_EACH_BIT (i, unsure, word) {
        prefetch_core(bodies->body[qs_key_a(pairs->keys[i])].core);
        prefetch_core(bodies->body[qs_key_b(pairs->keys[i])].core);
    }
    QS_EACH_BIT (i, unsure, word)
        apart |= (uint64_t)!shapes_touch(world, qs_key_a(pairs->keys[i]), qs_key_b(pairs->keys[i]))
                 << i % 64;
    bits->touching &= ~apart;
}

static void test_words(const qs_world *world, const qs_pairs *pairs, qs_slice words)
{
    world->kernels.circles(pairs, words, world->bodies.position);
    for (size_t word = words.begin; (world->bodies.any_flags & QS_IS_SHAPED) && word < words.end;
         word++)
        test_shapes(world, pairs, word);
}

static void test_share(void *context, qs_share share)
{
    const qs_world *world = context;
    for (const qs_pairs *pairs = world->cache.lists; pairs < world->cache.lists + QS_LIST_COUNT;
         pairs++)
        test_words(world, pairs, qs_share_of(share, qs_words_for(pairs->count)));
}

void qs_find_contacts(qs_world *world)
{
    for (size_t i = 0; i < world->dying.count; i++)
        qs_bodies_park(&world->bodies, world->dying.items[i]);
    qs_share_out(world, world->stats.candidates * (world->bodies.any_flags & QS_IS_SHAPED ? 4 : 1),
                 test_share);
}

size_t qs_world_contacts(const qs_world *world, qs_contact *contacts, size_t capacity)
{
    const qs_pairs *lists = world->cache.lists;
    size_t at[] = {qs_pairs_next_contact(&lists[QS_KEPT], 0),
                   qs_pairs_next_contact(&lists[QS_RECENT], 0)};
    size_t count = world->status == QS_OK ? world->stats.contacts : 0;
    for (size_t i = 0; i < count && i < capacity; i++) {
        uint64_t keys[QS_LIST_COUNT];
        for (int list = 0; list < QS_LIST_COUNT; list++)
            keys[list] = at[list] < lists[list].count ? lists[list].keys[at[list]] : UINT64_MAX;
        int list = keys[QS_KEPT] < keys[QS_RECENT] ? QS_KEPT : QS_RECENT;
        contacts[i] = (qs_contact){world->bodies.id[qs_key_a(keys[list])],
                                   world->bodies.id[qs_key_b(keys[list])]};
        at[list] = qs_pairs_next_contact(&lists[list], at[list] + 1);
    }
    return count;
}
