#include "world/world.h"

static void count_neighbours(qs_neighbour_run *runs, const qs_pairs *pairs, const uint8_t *flags)
{
    const uint64_t *keys = pairs->keys;
    for (size_t i = 0, count = pairs->count; i < count; i++) {
        runs[qs_key_a(keys[i])].end += (flags[qs_key_a(keys[i])] & QS_IS_FAST) != 0;
        runs[qs_key_b(keys[i])].end += (flags[qs_key_b(keys[i])] & QS_IS_FAST) != 0;
    }
}

/* A body that is not wanted writes to a spare place, which costs less than a branch. */
static void file_neighbours(qs_world *world, int list, uint32_t spare)
{
    const qs_pairs pairs = world->cache.lists[list];
    const uint8_t *flags = world->bodies.flags;
    qs_neighbour_run *runs = world->neighbours.runs.items;
    qs_neighbour *all = world->neighbours.all.items;
    for (size_t i = 0; i < pairs.count; i++) {
        uint32_t bodies[] = {qs_key_a(pairs.keys[i]), qs_key_b(pairs.keys[i])};
        for (int side = 0; side < 2; side++) {
            uint32_t wanted = (flags[bodies[side]] & QS_IS_FAST) != 0;
            uint32_t places[] = {spare, runs[bodies[side]].end};
            runs[bodies[side]].end += wanted;
            all[places[wanted]] = (qs_neighbour){bodies[1 - side], qs_pair_at(list, i)};
        }
    }
}

void qs_link_neighbours(qs_world *world)
{
    qs_neighbours *neighbours = &world->neighbours;
    const qs_indices *fast = &world->fast;
    if (!qs_check_memory(world, QS_RESERVE(&neighbours->runs, world->bodies.count)))
        return;
    qs_neighbour_run *runs = neighbours->runs.items;
    while (neighbours->runs.count < world->bodies.count)
        runs[neighbours->runs.count++] = (qs_neighbour_run){0, 0};
    int first_list = QS_RECENT;
    for (size_t i = 0; i < fast->count; i++) {
        runs[fast->items[i]].end = 0;
        first_list = world->bodies.flags[fast->items[i]] & QS_IS_KEPT ? QS_KEPT : first_list;
    }
    for (int list = first_list; list < QS_LIST_COUNT; list++)
        count_neighbours(runs, &world->cache.lists[list], world->bodies.flags);
    uint32_t total = 0;
    for (size_t i = 0; i < fast->count; i++) {
        uint32_t count = runs[fast->items[i]].end;
        runs[fast->items[i]] = (qs_neighbour_run){total, total};
        total += count;
    }
    if (!qs_check_memory(world, QS_RESERVE(&neighbours->all, (size_t)total + 1)))
        return;
    for (int list = first_list; list < QS_LIST_COUNT; list++)
        file_neighbours(world, list, total);
}
