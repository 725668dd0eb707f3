/* Each body has a box that holds its whole move. With a margin the box lasts for several frames,
 * and a vector loop finds the few bodies that need more than a step along their velocity. */
#include "world/mover.h"

enum {
    LONGEST_HORIZON = 64,
    BODIES_IN_CACHE = 200000,
    SAMPLED_WORDS = 32,
    SAMPLED_IN_WORD = 8
};

/* No box is stretched by more than this many times the size of a typical body. */
static const double MOST_SIZES_TO_TRAVEL = 4;

/* A body that is steered or slides strays from its line by about this share of the way. */
static const double WANDER = 0.1;

/* ---- One body's box ---- */

QS_INLINE qs_area places_with_margin(const qs_world *world, const qs_mover *it)
{
    if (it->fast)
        return qs_places_during(it, 0, 1);
    if (!world->settings.auto_margin)
        return qs_grown(qs_places_during(it, 0, 1), world->settings.margin);
    double frames = world->cache.frames_left;
    if (frames * it->speed > world->cache.longest_stretch)
        frames = qs_max(world->cache.longest_stretch / it->speed, 1);
    qs_area places = qs_places_during(it, 0, frames);
    bool wanders = it->slides || (world->bodies.traits[it->body] & QS_STEERS);
    return wanders ? qs_grown(places, WANDER * frames * it->speed) : places;
}

/* An empty leash sends a body down the careful path in every frame. */
QS_INLINE void refit(const qs_world *world, const qs_mover *it)
{
    const qs_bodies *bodies = &world->bodies;
    qs_area places = places_with_margin(world, it);
    double pad = qs_rounding_pad(places, bodies->extent[it->body]);
    bodies->box[it->body] = qs_box_over(places, it->bounds, 2 * pad);
    places = qs_grown(places, pad);
    qs_floats leash =
        qs_xy_narrow(qs_xy_max(places.min, it->room.min), qs_xy_min(places.max, it->room.max));
    if (it->fast || it->slides || qs_mover_nears_tiles(world, it, places))
        leash = (qs_floats){0};
    bodies->leash_min[it->body] = (qs_float2){leash[0], leash[1]};
    bodies->leash_max[it->body] = (qs_float2){leash[2], leash[3]};
}

/* A slider is pushed out to a blocker's skin (legs.h), which for a vast blocker is more than the
 * slider's own pad. This is two skins for each leg that it can take. */
static void allow_for_skin(qs_world *world, uint32_t blocker)
{
    qs_vec2 at = world->bodies.position[blocker];
    double size = fabs(at.x) + fabs(at.y) + world->bodies.extent[blocker];
    world->skin_allowance = qs_max(world->skin_allowance, qs_min(0x1p-33 * size, 1e300));
}

void qs_fit_static(qs_world *world, uint32_t body)
{
    if (world->settings.motion == QS_SWEPT && (world->bodies.flags[body] & QS_IS_BLOCKER))
        allow_for_skin(world, body);
    qs_mover it = qs_mover_at(world, body);
    world->bodies.box[body] = qs_tight_box(world, &it, (qs_area){it.from, it.from});
}

/* ---- All bodies ---- */

void qs_note_changed(qs_world *world, uint32_t body)
{
    if (world->bodies.flags[body] & QS_IS_CHANGED)
        return;
    world->bodies.flags[body] |= QS_IS_CHANGED;
    qs_check_memory(world, QS_PUSH(&world->cache.changed, body));
}

static void note_all_changed(qs_world *world)
{
    qs_indices *changed = &world->cache.changed;
    if (world->moving == 0 ||
        !qs_check_memory(world, QS_RESERVE(changed, changed->count + world->moving)))
        return;
    qs_bodies bodies = world->bodies;
    uint32_t *next = changed->items + changed->count;
    for (size_t word = 0; word < qs_words_for(bodies.count); word++) {
        QS_EACH_BIT (*next, bodies.moving[word], word) {
            unsigned flags = bodies.flags[*next];
            bodies.flags[*next] = (uint8_t)(flags | QS_IS_CHANGED);
            next += !(flags & QS_IS_CHANGED);
        }
    }
    changed->count = (size_t)(next - changed->items);
}

/* Longer boxes mean fewer rebuilds but more candidates. The two costs balance when a typical body
 * travels about its own size between rebuilds, and less in a crowd. */
static double sizes_to_travel(const qs_world *world)
{
    double sparseness =
        (double)world->moving / (double)(world->moving + 2 * world->stats.contacts + 1);
    /* A first frame knows no contacts, and a candidate costs more once bodies outgrow the caches.
     */
    return 0.65 + (world->stats.frame > 1 && world->moving < BODIES_IN_CACHE ? sparseness : 0);
}

/* Decides from a sample of the slow bodies how long the next boxes should last. */
static void choose_horizon(qs_world *world)
{
    const qs_bodies *bodies = &world->bodies;
    size_t words = qs_words_for(bodies->count);
    double count = 0;
    double sizes = 0;
    double useful_sizes = 0; /* a huge or still body must not stretch all the others' boxes */
    double speeds = 0;
    for (size_t word = 0; word < words;
         word += bodies->moving[word] ? words / SAMPLED_WORDS + 1 : 1) {
        uint64_t rest = bodies->moving[word];
        uint32_t body;
        for (int taken = 0; taken < SAMPLED_IN_WORD && qs_take_bit(&rest, word, &body); taken++) {
            qs_mover it = qs_mover_at(world, body);
            if (it.fast)
                continue;
            count++;
            sizes += 2 * bodies->extent[body];
            useful_sizes += qs_min(2 * bodies->extent[body], 4 * LONGEST_HORIZON * it.speed);
            speeds += it.speed;
        }
    }
    world->cache.frames_left = (uint32_t)qs_max(
        qs_min(sizes_to_travel(world) * useful_sizes / speeds, LONGEST_HORIZON), 2);
    world->cache.longest_stretch = count > 0 ? MOST_SIZES_TO_TRAVEL * sizes / count : INFINITY;
}

static void refit_share(void *context, qs_share share)
{
    const qs_world *world = context;
    qs_slice words = qs_share_of(share, qs_words_for(world->bodies.count));
    for (size_t word = words.begin; word < words.end; word++) {
        uint32_t body;
        QS_EACH_BIT (body, world->bodies.moving[word], word) {
            qs_mover it = qs_mover_at(world, body);
            refit(world, &it);
        }
    }
}

static void refit_all(qs_world *world)
{
    qs_cache *cache = &world->cache;
    cache->rebuilding = true;
    cache->strays = 0;
    if (world->settings.auto_margin)
        choose_horizon(world);
    else
        cache->frames_left = world->settings.margin > 0 ? UINT32_MAX : 1;
    qs_share_out(world, 8 * (size_t)world->moving, refit_share);
    note_all_changed(world);
}

static bool box_holds_move(const qs_world *world, const qs_mover *it)
{
    qs_box needed = qs_tight_box(world, it, qs_places_during(it, 0, 1));
    const qs_box *box = &world->bodies.box[it->body];
    return (box->min_x <= needed.min_x) & (box->min_y <= needed.min_y) &
           (needed.max_x <= box->max_x) & (needed.max_y <= box->max_y);
}

static void attend_to(qs_world *world, uint32_t body)
{
    qs_bodies *bodies = &world->bodies;
    if (!qs_is_finite(bodies->next[body])) {
        qs_world_fail(world, QS_LIMIT, body, "its position is no longer finite; slow it down");
        return;
    }
    qs_mover it = qs_mover_at(world, body);
    if (it.fast) {
        bodies->next[body] = bodies->position[body];
        bodies->flags[body] |= QS_IS_FAST;
        qs_check_memory(world, QS_PUSH(&world->fast, body));
    }
    bool is_new = bodies->flags[body] & QS_IS_CHANGED;
    if (!world->cache.rebuilding && (is_new || !box_holds_move(world, &it))) {
        world->cache.strays += !it.fast && !is_new;
        refit(world, &it);
        qs_note_changed(world, body);
    }
}

/* Beyond this, one rebuild is cheaper than keeping up the recent list. */
static bool too_many_strays(const qs_world *world)
{
    return world->cache.strays > 8 + world->moving / 4;
}

static void drift_share(void *context, qs_share share)
{
    const qs_world *world = context;
    world->kernels.drift(&world->bodies, qs_share_of(share, qs_words_for(world->bodies.count)),
                         world->tick_rate, world->settings.step);
}

/* Almost always a look at the largest spin is enough. */
static void check_angles(qs_world *world)
{
    const qs_bodies *bodies = &world->bodies;
    world->largest_angle += world->largest_spin / world->tick_rate;
    for (uint32_t i = 0; world->largest_angle > 1e300 && i < bodies->count; i++)
        if (qs_has_bit(bodies->moving, i) &&
            !isfinite(bodies->body[i].angle + bodies->body[i].spin / world->tick_rate))
            qs_world_fail(world, QS_LIMIT, i, "its angle is no longer finite; slow its spin");
}

void qs_find_reach(qs_world *world)
{
    qs_cache *cache = &world->cache;
    cache->rebuilding = false;
    world->fast.count = 0;
    if (cache->frames_left == 0 || too_many_strays(world))
        refit_all(world);
    qs_share_out(world, 2 * (size_t)world->moving, drift_share);
    for (size_t word = 0; word < qs_words_for(world->bodies.count); word++) {
        uint32_t body;
        QS_EACH_BIT (body, world->bodies.astray[word], word)
            attend_to(world, body);
    }
    if (world->status == QS_OK && too_many_strays(world))
        refit_all(world);
    check_angles(world);
    cache->frames_left--;
}
