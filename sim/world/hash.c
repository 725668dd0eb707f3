/* The hash is a sum over bodies and contacts, each known by its id, so that how they are stored
 * plays no part. Stored baselines depend on every detail of it. */
#include <string.h>

#include "base/random.h"
#include "world/world.h"

static uint64_t absorb(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static uint64_t absorb_real(uint64_t hash, double value)
{
    value += 0.0; /* -0 becomes 0 */
    uint64_t word;
    memcpy(&word, &value, sizeof word);
    return absorb(hash, word);
}

static uint64_t hash_body(const qs_bodies *bodies, uint32_t i)
{
    uint64_t hash = absorb(bodies->id[i], (uint64_t)bodies->body[i].pierce << 32);
    hash = absorb_real(absorb_real(hash, bodies->position[i].x), bodies->position[i].y);
    hash = absorb_real(absorb_real(hash, bodies->velocity[i].x), bodies->velocity[i].y);
    return absorb_real(hash, bodies->body[i].angle);
}

static uint64_t hash_contacts(const qs_pairs *pairs, const qs_body_id *ids)
{
    uint64_t sum = 0;
    for (size_t word = 0; word < qs_words_for(pairs->count); word++) {
        uint32_t i;
        QS_EACH_BIT (i, pairs->bits[word].was, word)
            sum += absorb(absorb(0, ids[qs_key_a(pairs->keys[i])]), ids[qs_key_b(pairs->keys[i])]);
    }
    return sum;
}

uint64_t qs_world_hash(const qs_world *world)
{
    const qs_bodies *bodies = &world->bodies;
    uint64_t states = 0;
    for (uint32_t i = 0; i < bodies->count; i++)
        if (bodies->flags[i] & QS_IS_ALIVE)
            states += hash_body(bodies, i);
    uint64_t contacts = 0;
    for (int list = 0; list < QS_LIST_COUNT; list++)
        contacts += hash_contacts(&world->cache.lists[list], bodies->id);
    return qs_mix(qs_mix(states + 1) + contacts);
}
