#include "world/late_pairs.h"

#include "world/swept_bounds.h"

void qs_late_pairs_free(const qs_allocator *allocator, qs_late_pairs *late)
{
    qs_body_index_free(allocator, &late->index);
    QS_FREE_ALL_IN(allocator, late->owners.items, late->unindexed.items, late->boxes.items,
                   late->marks.items);
}

static const qs_box *box_of(const qs_bodies *bodies, const qs_late_pairs *late, uint32_t body)
{
    return late->marks.items[body] & QS_HAS_LATE_BOX ? &late->boxes.items[body]
                                                     : &bodies->box[body];
}

/* The caller lists it as unindexed. */
static bool grow_box(const qs_bodies *bodies, qs_late_pairs *late, uint32_t body, qs_box more)
{
    late->boxes.items[body] = qs_box_union(*box_of(bodies, late, body), more);
    if (!(late->marks.items[body] & QS_HAS_LATE_BOX) &&
        !QS_PUSH_IN(bodies->allocator, &late->owners, body))
        return false;
    late->marks.items[body] |= QS_HAS_LATE_BOX;
    return true;
}

static bool forget_boxes(const qs_bodies *bodies, qs_late_pairs *late)
{
    if (!QS_RESERVE_IN(bodies->allocator, &late->boxes, bodies->count) ||
        !QS_RESERVE_IN(bodies->allocator, &late->marks, bodies->count))
        return false;
    for (; late->marks.count < bodies->count; late->marks.count++)
        late->marks.items[late->marks.count] = 0;
    for (size_t i = 0; i < late->owners.count; i++)
        late->marks.items[late->owners.items[i]] = 0;
    late->scanned = late->owners.count = late->unindexed.count = late->index.members.count = 0;
    return true;
}

/* The broadphase answers no query with swept boxes, and a plugin answers none at all. */
static bool start(const qs_world *world, qs_late_pairs *late)
{
    const qs_bodies *bodies = &world->bodies;
    const qs_swept_boxes *swept = &world->cache.finder.swept_boxes;
    if (!forget_boxes(bodies, late))
        return false;
    for (uint32_t body = 0; world->cache.finder.plugin && body < bodies->count; body++)
        if ((bodies->flags[body] & QS_IS_ALIVE) && !grow_box(bodies, late, body, bodies->box[body]))
            return false;
    for (size_t i = 0; i < swept->boxes.count; i++)
        if (!grow_box(bodies, late, swept->owners.items[i], swept->boxes.items[i]))
            return false;
    return late->started = QS_APPEND_IN(world->allocator, &late->unindexed, &late->owners);
}

static void toggle_neighbours(const qs_late_pairs *late, const qs_neighbours *neighbours,
                              uint32_t body)
{
    const qs_neighbour *neighbour;
    QS_EACH_NEIGHBOUR (neighbour, neighbours, body)
        late->marks.items[neighbour->other] ^= QS_IS_NEIGHBOUR;
}

static bool add_pair(qs_world *world, qs_neighbours *neighbours, uint32_t body, uint32_t other)
{
    qs_pairs *delta = &world->cache.lists[QS_DELTA_PAIRS];
    uint32_t pair = qs_pair_at(QS_DELTA_PAIRS, delta->count);
    uint64_t key = qs_key_for(body, other);
    return qs_pairs_append(delta, &key, 1, &world->bodies) &&
           qs_neighbours_add(world->allocator, neighbours, body, (qs_neighbour){other, pair}) &&
           qs_neighbours_add(world->allocator, neighbours, other, (qs_neighbour){body, pair});
}

static bool build_index(const qs_bodies *bodies, qs_late_pairs *late)
{
    late->scanned = late->unindexed.count = late->index.members.count = 0;
    return QS_APPEND_IN(bodies->allocator, &late->index.members, &late->owners) &&
           qs_body_index_build(bodies->allocator, &late->index, late->boxes.items);
}

typedef struct late_search {
    qs_world *world;
    qs_late_pairs *late;
    qs_neighbours *neighbours;
    uint32_t body;
} late_search;

static inline void offer(void *context, uint32_t other)
{
    const late_search *it = context;
    qs_late_pairs *late = it->late;
    qs_world *world = it->world;
    if (!qs_boxes_meet(&late->boxes.items[it->body], box_of(&world->bodies, late, other)) ||
        other == it->body || (late->marks.items[other] & QS_IS_NEIGHBOUR) ||
        !(world->bodies.flags[other] & QS_IS_ALIVE) ||
        !qs_may_collide(&world->bodies, it->body, other) || world->status != QS_OK ||
        !qs_check_memory(world, add_pair(world, it->neighbours, it->body, other)))
        return;
    late->marks.items[other] |= QS_IS_NEIGHBOUR;
    world->stats.candidates++;
}

static void search(qs_world *world, qs_late_pairs *late, qs_neighbours *neighbours, uint32_t body)
{
    late_search it = {world, late, neighbours, body};
    const qs_index_set *broadphase = world->cache.finder.indexes;
    qs_box box = late->boxes.items[body];
    if (late->scanned > QS_SCANS_PER_BUILD * (uint64_t)late->owners.count &&
        !qs_check_memory(world, build_index(&world->bodies, late)))
        return;
    toggle_neighbours(late, neighbours, body);
    world->stats.box_tests +=
        late->unindexed.count +
        qs_body_index_query(&late->index, world->vector_path, box, offer, &it);
    if (broadphase)
        world->stats.box_tests += qs_visit_index_set(broadphase, box, offer, &it);
    for (size_t i = 0; i < late->unindexed.count; i++)
        offer(&it, late->unindexed.items[i]);
    toggle_neighbours(late, neighbours, body);
    if (world->status != QS_OK)
        late->marks.count = 0; /* so that a restored world starts with none */
    late->scanned += late->unindexed.count;
    qs_check_memory(world, QS_PUSH_IN(world->allocator, &late->unindexed, body));
    if (world->stats.candidates > QS_MOST_PAIRS)
        qs_world_fail(world, QS_LIMIT, body, "it is thrown among too many other bodies");
}

void qs_find_late_pairs(qs_world *world, qs_late_pairs *late, qs_neighbours *neighbours,
                        uint32_t body, qs_rect rect)
{
    qs_box needed = qs_box_around(rect);
    const qs_box *searched =
        qs_has_left_its_box(late, body) ? &late->boxes.items[body] : &world->bodies.box[body];
    if (qs_box_contains(searched, &needed) || world->status != QS_OK ||
        !qs_check_memory(world, late->started || start(world, late)))
        return;
    /* Growing it by more than is needed keeps the searches for one body few. */
    double spare = qs_largest(qs_sub(rect.max, rect.min)) / 4;
    if (!qs_check_memory(
            world, grow_box(&world->bodies, late, body, qs_box_around(qs_rect_grow(rect, spare)))))
        return;
    late->marks.items[body] |= QS_HAS_GROWN;
    search(world, late, neighbours, body);
}
