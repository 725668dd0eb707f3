/* The advance of `swept`: all bodies move at once, and touches and deflections happen in time
 * order. Whenever a body starts a leg, its candidates are tested again along it. */
#include "base/trig.h"
#include "world/legs.h"

/* On the agenda, a leg's end follows the touches of the same instant. */
static const uint64_t LEG_END = (uint64_t)1 << 63;

/* A time just after the frame's start. */
static const double AT_ONCE = 1e-300;

/* A body with a leg is marked as fast, a mark that on_hit removes to stop it. */
static void start_first_leg(const qs_world *world, uint32_t body)
{
    const qs_bodies *bodies = &world->bodies;
    qs_vec2 rate = qs_divide(bodies->velocity[body], world->tick_rate);
    world->sweep.legs.items[body] = (qs_leg){.end = 1,
                                             .from = bodies->position[body],
                                             .to = qs_add(bodies->position[body], rate),
                                             .rate = rate,
                                             .angle = bodies->body[body].angle,
                                             .spin = bodies->body[body].spin / world->tick_rate,
                                             .course = QS_NONE,
                                             .ending = QS_ENDS_WITH_FRAME};
    qs_set_bit(bodies->astray, body);
    bodies->flags[body] |= QS_IS_FAST;
}

/* Most bodies meet nothing and simply end at `next`, so a leg is made only when it is first needed.
 * `astray` is the set of those that have one. NULL for a static body. */
static qs_leg *leg_of(const qs_world *world, uint32_t body)
{
    const qs_bodies *bodies = &world->bodies;
    if (bodies->flags[body] & QS_IS_STATIC)
        return NULL;
    if (!qs_has_bit(bodies->astray, body))
        start_first_leg(world, body);
    return &world->sweep.legs.items[body];
}

/* Changes whenever either body starts a leg, which voids what was expected of the pair. */
static uint64_t stamp_of(const qs_world *world, uint32_t pair)
{
    const qs_leg *a = leg_of(world, qs_key_a(qs_key_of(world, pair)));
    const qs_leg *b = leg_of(world, qs_key_b(qs_key_of(world, pair)));
    return qs_pair_key((a ? a->number : 0) + (b ? b->number : 0), pair);
}

void qs_expect_touch(qs_world *world, uint32_t pair, double t)
{
    qs_check_memory(world, qs_queue_push(&world->sweep.agenda, (qs_timed){t, qs_key_of(world, pair),
                                                                          stamp_of(world, pair)}));
}

static void expect_end(qs_world *world, uint32_t body)
{
    const qs_leg *leg = leg_of(world, body);
    if (leg->ending != QS_ENDS_WITH_FRAME)
        qs_check_memory(world, qs_queue_push(&world->sweep.agenda,
                                             (qs_timed){leg->end, LEG_END | body, leg->number}));
}

/* ---- Testing a pair along its present legs ---- */

static double end_of(const qs_world *world, uint32_t body)
{
    const qs_leg *leg = leg_of(world, body);
    return leg ? leg->end : 1;
}

static double impact_between(qs_world *world, uint64_t key, double from, double until, double skins)
{
    qs_moving a = qs_moving_at(world, qs_key_a(key), from);
    qs_moving b = qs_moving_at(world, qs_key_b(key), from);
    bool a_is_static = world->bodies.flags[qs_key_a(key)] & QS_IS_STATIC;
    const qs_moving *mover = a_is_static ? &b : &a;
    const qs_moving *other = a_is_static ? &a : &b;
    double time = qs_checked_impact(world, a_is_static ? qs_key_b(key) : qs_key_a(key), mover,
                                    other, skins * qs_skin(mover, other), until - from);
    return isinf(time) ? time : qs_min(from + time, until);
}

/* Touching only at the frame's start does not prolong a contact. So the test starts once the two
 * have moved enough to part by more than rounding; 0 if they overlap, and cannot part at once. */
static double time_to_part(const qs_world *world, uint64_t key)
{
    qs_moving a = qs_moving_at(world, qs_key_a(key), 0);
    qs_moving b = qs_moving_at(world, qs_key_b(key), 0);
    double skin = qs_skin(&a, &b);
    qs_shape first = {a.core, a.radius, a.position};
    qs_shape second = {b.core, b.radius, b.position};
    double gap = qs_shape_gap(&first, &second).distance;
    if (fabs(gap) > 2 * skin)
        return gap < 0 ? 0 : AT_ONCE;
    double speed =
        fabs(a.rate.x - b.rate.x) + fabs(a.rate.y - b.rate.y) +
        (qs_spins(&a) * fabs(a.spin) * a.extent + qs_spins(&b) * fabs(b.spin) * b.extent) *
            QS_RADIANS_PER_DEGREE;
    return qs_clamp((sqrt(128 * skin * (a.extent + b.extent)) + 64 * skin) / speed, AT_ONCE, 1);
}

/* A contact begins when the shapes touch, and lasts while they are within two skins. */
static void test_pair(qs_world *world, uint32_t pair, double now)
{
    qs_pair_bits *bits = qs_bits_of(world, pair);
    uint64_t key = qs_key_of(world, pair);
    uint32_t a = qs_key_a(key);
    uint32_t b = qs_key_b(key);
    if ((bits->found & qs_pair_bit(pair)) ||
        !(world->bodies.flags[a] & world->bodies.flags[b] & QS_IS_ALIVE))
        return;
    bool was = bits->was & qs_pair_bit(pair);
    double until = qs_min(end_of(world, a), end_of(world, b));
    double from = was && now == 0 ? time_to_part(world, key) : now;
    if (was && from == 0) {
        bits->found |= qs_pair_bit(pair);
        return;
    }
    if (from > until)
        return;
    double t = impact_between(world, key, from, until, was ? 2 : 0);
    if (isinf(t) && !was &&
        (qs_is_held_by_static(world, pair, a, b) || qs_is_held_by_static(world, pair, b, a)))
        t = impact_between(world, key, from, until, 2);
    if (!isinf(t))
        qs_expect_touch(world, pair, t);
}

static qs_vec2 first_rate(const qs_world *world, uint32_t body, double seconds)
{
    return qs_has_bit(world->bodies.astray, body) ? world->sweep.legs.items[body].rate
                                                  : qs_scale(world->bodies.velocity[body], seconds);
}

/* Most candidates are settled here, by the nearest that their bounding circles come in a frame. */
static bool may_meet(const qs_world *world, uint64_t key, double squared_reach, double seconds)
{
    qs_vec2 offset =
        qs_sub(world->bodies.position[qs_key_b(key)], world->bodies.position[qs_key_a(key)]);
    qs_vec2 rate = qs_sub(first_rate(world, qs_key_a(key), seconds),
                          first_rate(world, qs_key_b(key), seconds));
    qs_vec2 nearest =
        qs_sub(offset, qs_scale(rate, qs_clamp(qs_dot(offset, rate) / qs_dot(rate, rate), 0, 1)));
    return !(qs_dot(nearest, nearest) > squared_reach * 1.001 + 0x1p-40 * qs_dot(offset, offset)) ||
           fabs(rate.x) + fabs(rate.y) > 1e100;
}

static void test_candidate(qs_world *world, int list, size_t index, double seconds)
{
    const qs_bodies *bodies = &world->bodies;
    const qs_pairs *pairs = &world->cache.lists[list];
    qs_pair_bits *bits = &pairs->bits[index / 64];
    uint64_t bit = qs_bit(index);
    uint32_t a = qs_key_a(pairs->keys[index]);
    uint32_t b = qs_key_b(pairs->keys[index]);
    bool plain_contact = bits->was & ~bits->shaped & bit;
    if (plain_contact && pairs->reach[index] > 0 &&
        qs_circles_touch(bodies->position[a], bodies->position[b], 0.999 * pairs->reach[index])) {
        bits->found |= bit;
        return;
    }
    /* A skin can make these touch, though their bounding circles do not. */
    bool has_skin = (bits->was & bit) || (((bits->a_blocked | bits->b_blocked) & bit) &&
                                          ((bodies->flags[a] | bodies->flags[b]) & QS_IS_STATIC));
    if (has_skin || may_meet(world, pairs->keys[index], pairs->reach[index], seconds))
        test_pair(world, qs_pair_at(list, index), 0);
}

static void test_candidates(qs_world *world)
{
    double seconds = 1 / world->tick_rate;
    for (int list = 0; list < QS_LIST_COUNT; list++)
        for (size_t i = 0; i < world->cache.lists[list].count; i++)
            test_candidate(world, list, i, seconds);
}

/* ---- First legs ---- */

static void start_course(qs_world *world, uint32_t body, qs_leg *leg)
{
    qs_course course = {.wanted = leg->rate,
                        .limits = QS_EVERYWHERE,
                        .first_normal = (uint32_t)world->normals.count};
    qs_walls_start(&course.walls, world, body);
    if (world->settings.response == QS_CLAMP)
        course.limits = (qs_rect){qs_clamp_for_blockers(world, body, leg->from, course.limits.min),
                                  qs_clamp_for_blockers(world, body, leg->from, course.limits.max)};
    else
        course.normal_count = qs_push_blocker_normals(world, body, leg->from, 0);
    if (qs_check_memory(world, QS_PUSH(&world->sweep.courses, course)))
        leg->course = (uint32_t)world->sweep.courses.count - 1;
}

/* Only the bodies that are astray, that may be blocked or that stop on a hit can start a second
 * leg. They make up `fast`. */
static void start_courses(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    bool any = world->blocked_layers || (bodies->any_traits & QS_STOPS);
    world->fast.count = 0;
    for (size_t word = 0; word < qs_words_for(bodies->count); word++) {
        uint32_t body;
        bodies->astray[word] |= bodies->spinning[word] & bodies->moving[word];
        QS_EACH_BIT (body, any ? bodies->moving[word] : bodies->astray[word], word) {
            bool deflectable = qs_has_bit(bodies->astray, body) || qs_is_blockable(world, body);
            if (!deflectable && !(bodies->traits[body] & QS_STOPS))
                continue;
            start_first_leg(world, body);
            qs_check_memory(world, QS_PUSH(&world->fast, body));
            if (deflectable)
                start_course(world, body, leg_of(world, body));
        }
    }
}

static void plan_first_legs(qs_world *world)
{
    for (size_t i = 0; i < world->sweep.courses.count; i++) {
        qs_plan_leg(world, world->sweep.courses.items[i].walls.body);
        expect_end(world, world->sweep.courses.items[i].walls.body);
    }
}

/* ---- The agenda ---- */

static void place(qs_world *world, uint32_t body, double t)
{
    const qs_leg *leg = leg_of(world, body);
    if (!leg)
        return;
    qs_rect way = qs_rect_between(leg->from, leg->to);
    qs_vec2 position = qs_hold_in(way, leg->from, qs_along(leg->from, leg->rate, t - leg->start));
    world->bodies.position[body] = t < leg->end ? position : leg->to;
    if (leg->spin != 0)
        qs_bodies_turn(&world->bodies, body, leg->angle + leg->spin * (t - leg->start));
}

/* If on_hit has just stopped a body, its leg ends once this instant's touches are done. */
static void notice_stop(qs_world *world, uint32_t body, double t)
{
    qs_leg *leg = leg_of(world, body);
    if (!leg || (world->bodies.flags[body] & (QS_IS_ALIVE | QS_IS_REACTIVE | QS_IS_FAST)) !=
                    (QS_IS_ALIVE | QS_IS_REACTIVE))
        return;
    world->bodies.flags[body] |= QS_IS_FAST;
    leg->to = world->bodies.position[body];
    leg->end = t;
    leg->ending = QS_ENDS_HALTED;
    expect_end(world, body);
}

static void touch(qs_world *world, const qs_timed *entry)
{
    uint32_t pair = qs_key_b(entry->item);
    uint32_t a = qs_key_a(entry->key);
    uint32_t b = qs_key_b(entry->key);
    if (entry->item != stamp_of(world, pair) ||
        !(world->bodies.flags[a] & world->bodies.flags[b] & QS_IS_ALIVE))
        return;
    place(world, a, entry->time);
    place(world, b, entry->time);
    qs_pair_found(world, pair, entry->time);
    notice_stop(world, a, entry->time);
    notice_stop(world, b, entry->time);
}

static void start_next_leg(qs_world *world, uint32_t body, bool halted)
{
    qs_leg *leg = leg_of(world, body);
    *leg = (qs_leg){.start = leg->end,
                    .end = 1,
                    .from = leg->to,
                    .to = leg->to,
                    .angle = world->bodies.body[body].angle,
                    .spin = halted ? 0 : leg->spin,
                    .number = leg->number + 1,
                    .course = leg->course,
                    .ending = QS_ENDS_WITH_FRAME};
    world->stats.substeps++;
    if (!halted)
        qs_plan_leg(world, body);
    expect_end(world, body);
    const qs_neighbour *neighbour;
    QS_EACH_NEIGHBOUR (neighbour, &world->neighbours, body)
        test_pair(world, neighbour->pair, leg->start);
}

static void end_leg(qs_world *world, const qs_timed *entry)
{
    uint32_t body = qs_key_b(entry->key);
    const qs_leg *leg = leg_of(world, body);
    if (entry->item != leg->number || !(world->bodies.flags[body] & QS_IS_ALIVE))
        return;
    place(world, body, leg->end);
    bool halted = leg->ending == QS_ENDS_HALTED;
    if (leg->ending == QS_ENDS_AT_X || leg->ending == QS_ENDS_AT_Y) {
        qs_walls *walls = &world->sweep.courses.items[leg->course].walls;
        qs_walls_hit(world, walls, (qs_axis)leg->ending);
        halted = walls->ended;
    }
    bool alive = world->bodies.flags[body] & QS_IS_ALIVE;
    if (leg->end > 0 || !alive)
        qs_note_waypoint(world, body, leg->end, leg->to);
    if (alive)
        start_next_leg(world, body, halted);
}

static void finish_legs(qs_world *world)
{
    qs_bodies *bodies = &world->bodies;
    for (size_t word = 0; word < qs_words_for(bodies->count); word++) {
        uint32_t body;
        QS_EACH_BIT (body, bodies->astray[word], word) {
            if (bodies->flags[body] & QS_IS_ALIVE)
                place(world, body, 1);
            bodies->next[body] = bodies->position[body];
            qs_clear_flags(bodies, body, QS_IS_FAST);
        }
    }
    qs_bodies_arrive(bodies);
}

void qs_advance_swept(qs_world *world)
{
    qs_sweep *sweep = &world->sweep;
    sweep->courses.count = world->normals.count = 0;
    world->stats.substeps = world->moving;
    if (!qs_check_memory(world, QS_RESERVE(&sweep->legs, world->bodies.count)))
        return;
    qs_link_blockers(world, QS_IS_ALIVE);
    if (world->status == QS_OK)
        start_courses(world);
    if (world->status == QS_OK)
        qs_link_neighbours(world);
    if (world->status != QS_OK)
        return;
    plan_first_legs(world);
    test_candidates(world);
    qs_timed entry;
    while (world->status == QS_OK && qs_queue_pop(&sweep->agenda, 1, &entry))
        (entry.key & LEG_END ? end_leg : touch)(world, &entry);
    finish_legs(world);
}
