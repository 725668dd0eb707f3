/* The world's insides, and the stages of a frame in the order that world.c runs them. */
#ifndef QS_WORLD_WORLD_H
#define QS_WORLD_WORLD_H

#include "base/error.h"
#include "broadphase/tiers.h"
#include "geometry/gap.h"
#include "geometry/touch.h"
#include "tiles/grid.h"
#include "world/kernels.h"
#include "world/links.h"
#include "world/neighbours.h"
#include "world/settings.h"

typedef QS_ARRAY(uint32_t) qs_indices;

/* What changes a body's velocity. Most bodies have none. */
typedef struct qs_motor {
    uint32_t body;
    uint32_t target; /* where `chase` was last found */
    qs_body_id chase;
    double chase_speed, max_speed, friction;
    qs_vec2 acceleration;
} qs_motor;

/* Candidates are found with boxes that last for several frames. A rebuild renews every box and
 * makes the kept list. Until the next, the pairs that new or fast bodies bring, or those that left
 * their box, go in the short recent list. No pair is in both. */
enum {
    QS_KEPT,
    QS_RECENT,
    QS_LIST_COUNT
};

typedef struct qs_cache {
    qs_pairs lists[QS_LIST_COUNT];
    qs_tiers *tiers; /* a built-in broadphase, or else a plugin */
    const qs_broadphase *plugin;
    void *plugin_state;
    qs_streaks streaks;
    qs_indices changed, removed; /* since the broadphase's last update */
    bool renumbered;
    bool rebuilding;      /* in this frame */
    uint32_t frames_left; /* until a rebuild is due */
    double longest_stretch;
    size_t strays;      /* slow bodies that were given a box since the last rebuild */
    uint32_t searchers; /* the workers that hold found pairs */
} qs_cache;

/* A pair that began or ended at the final test. */
typedef struct qs_change {
    uint64_t key;
    uint32_t pair;
    uint32_t type; /* a qs_event_type */
} qs_change;

typedef QS_ARRAY(qs_change) qs_changes;

/* One thread's working memory. */
typedef struct qs_worker {
    qs_pair_sink sink; /* first, so that the sink leads back to its worker */
    qs_world *world;
    qs_keys found, fresh, carried, merged;
    qs_changes changes;
    size_t begins;
    bool out_of_memory;
    char cache_line[64]; /* keeps it apart from the next */
} qs_worker;

/* A neighbour that a fast body may touch in some of its sub-steps. */
typedef struct qs_prospect {
    qs_neighbour neighbour;
    uint32_t first, end;
} qs_prospect;

typedef struct qs_events {
    QS_ARRAY(qs_event) ordered;
    QS_ARRAY(qs_event) early; /* begins found on the way */
    qs_timetable early_times;
    qs_keys early_order;
    qs_changes recent_changes;
} qs_events;

typedef struct qs_paths {
    bool wanted;
    QS_ARRAY(qs_waypoint) noted, ordered;
    qs_keys order, scratch; /* (body, place in `noted`) */
    qs_indices owners;      /* of `ordered` */
} qs_paths;

/* The working memory of `swept`; see legs.h. */
typedef struct qs_leg qs_leg;
typedef struct qs_course qs_course;
typedef struct qs_brush qs_brush;

typedef struct qs_sweep {
    QS_ARRAY(qs_leg) legs; /* by body */
    QS_ARRAY(qs_course) courses;
    QS_ARRAY(qs_brush) brushes;
    qs_queue agenda;
} qs_sweep;

struct qs_world {
    qs_settings settings;
    qs_vector_path vector_path;
    qs_kernels kernels;
    qs_touch_test *touch;
    uint32_t threads;
    char threads_text[QS_NUMBER_SIZE];
    qs_crew *crew; /* made when it is first needed */
    qs_worker *workers;
    qs_rect bounds; /* infinite if there are none */
    qs_grid grid;

    qs_bodies bodies;
    uint32_t first_new; /* bodies from here on were added since the last frame */
    uint32_t living, moving;
    bool any_filters, any_groups, any_friction;
    double largest_angle, largest_spin; /* no body's is larger */
    uint64_t blocked_layers;
    double skin_allowance; /* the furthest that blockers' skins can shift a body in a frame */
    QS_ARRAY(qs_motor) motors;
    qs_queue births, deaths; /* by frame and id */
    qs_indices dying;

    qs_cache cache;
    qs_indices fast;
    qs_keys held_by_later, held_by_earlier; /* pairs that touched at the last final test */
    qs_links blockers;                      /* those that each body touched at its latest test */
    qs_neighbours neighbours;
    QS_ARRAY(qs_prospect) prospects;
    qs_keys met, scratch;      /* (other, pair) for one body */
    QS_ARRAY(qs_vec2) normals; /* of blockers, for `slide` */
    qs_sweep sweep;
    qs_events events;
    qs_paths paths;

    double tick_rate;
    qs_frame_stats stats;
    qs_status status; /* the first failure, after which the world cannot step */
    qs_error failure;
};

/* ---- Failure. A stage records it and returns; world.c then runs no more stages. ---- */

void qs_world_fail(qs_world *world, qs_status status, uint32_t body, const char *message);

static inline bool qs_check_memory(qs_world *world, bool allocated)
{
    if (!allocated)
        qs_world_fail(world, QS_NO_MEMORY, QS_NONE, "out of memory");
    return allocated;
}

/* Runs a job on the world, in as many shares as its cost of about `ns` repays; returns how many.
 * A job reports failure only through its worker. */
uint32_t qs_share_out(qs_world *world, size_t ns, qs_job *job);

/* ---- A pair by its place in the cache ---- */

static inline uint32_t qs_pair_at(int list, size_t index)
{
    return (uint32_t)index * QS_LIST_COUNT + (uint32_t)list;
}
static inline uint64_t qs_pair_bit(uint32_t pair)
{
    return qs_bit(pair / QS_LIST_COUNT);
}

static inline qs_pair_bits *qs_bits_of(const qs_world *world, uint32_t pair)
{
    return &world->cache.lists[pair % QS_LIST_COUNT].bits[pair / QS_LIST_COUNT / 64];
}

static inline uint64_t qs_key_of(const qs_world *world, uint32_t pair)
{
    return world->cache.lists[pair % QS_LIST_COUNT].keys[pair / QS_LIST_COUNT];
}

/* Whether `other` blocks `body`, of the two in a pair. */
static inline bool qs_is_blocked_by(const qs_world *world, uint32_t pair, uint32_t body,
                                    uint32_t other)
{
    const qs_pair_bits *bits = qs_bits_of(world, pair);
    return (body < other ? bits->a_blocked : bits->b_blocked) & qs_pair_bit(pair);
}

static inline bool qs_is_held_by_static(const qs_world *world, uint32_t pair, uint32_t body,
                                        uint32_t other)
{
    return (world->bodies.flags[other] & QS_IS_STATIC) &&
           qs_is_blocked_by(world, pair, body, other);
}

/* Whether any body of the world blocks this one's layer. */
static inline bool qs_is_blockable(const qs_world *world, uint32_t body)
{
    return world->blocked_layers && (world->blocked_layers & world->bodies.filter[body].layer);
}

/* ---- life.c: bodies come and go ---- */
void qs_spawn(qs_world *world);
void qs_remove(qs_world *world, uint32_t body);
void qs_expire(qs_world *world);

/* ---- motors.c: chase, acceleration, the speed cap and friction ---- */
void qs_steer(qs_world *world);
void qs_apply_friction(qs_world *world);
void qs_drop_motor(qs_world *world, uint32_t body);

/* ---- reach.c: where each body is heading, and the box that holds its move ---- */
void qs_find_reach(qs_world *world);
void qs_note_changed(qs_world *world, uint32_t body);
void qs_fit_static(qs_world *world, uint32_t body);

/* ---- streaks.c ---- */
void qs_find_streaks(qs_world *world);

/* ---- search.c, filing.c and neighbours.c: the broadphase, and the lists of its pairs ---- */
void qs_find_candidates(qs_world *world);
void qs_file_pairs(qs_world *world);

/* Fills `neighbours` for the bodies in `fast`. */
void qs_link_neighbours(qs_world *world);

/* ---- response.c: what blockers do ---- */

/* Fills `held_by_later` and `held_by_earlier`, before the lists of pairs are refilled. */
void qs_find_blockers(qs_world *world);

/* From those, fills `blockers` for the bodies that have `flag`. */
void qs_link_blockers(qs_world *world, unsigned flag);

/* The rest take a body at `from`, and its list of blockers. Those before `moved` are at `next`. */

/* Amends its destination. */
qs_vec2 qs_respond(qs_world *world, uint32_t body, qs_vec2 from, qs_vec2 to, uint32_t moved);

qs_vec2 qs_clamp_for_blockers(const qs_world *world, uint32_t body, qs_vec2 from, qs_vec2 to);

/* Appends the normals that it slides on to `normals`, and returns how many. */
uint32_t qs_push_blocker_normals(qs_world *world, uint32_t body, qs_vec2 from, uint32_t moved);

/* ---- clamp.c ---- */
qs_vec2 qs_clamp_for(const qs_world *world, uint32_t blocker, qs_vec2 from, qs_vec2 to);

/* These two hold every slow body's `next`: for the blockers that move after it, and for those
 * before it, as far as `moved`. The second takes and returns how many pairs it has done. */
void qs_clamp_by_later(const qs_world *world);
size_t qs_clamp_by_earlier(const qs_world *world, size_t done, uint32_t moved);

/* ---- stepped.c and swept.c: the advance, which alone differs by motion ---- */
void qs_advance_stepped(qs_world *world);
void qs_advance_swept(qs_world *world);

/* ---- contacts.c: exact tests, and what a hit does ---- */

/* For two bodies whose bounding circles touch. */
bool qs_pair_touches(const qs_world *world, uint32_t a, uint32_t b);

/* Gives a begin its point and normal. */
static inline void qs_locate(const qs_bodies *bodies, uint64_t key, qs_event *begin)
{
    uint32_t a = qs_key_a(key);
    uint32_t b = qs_key_b(key);
    qs_gap gap;
    if ((bodies->any_flags & QS_IS_SHAPED) &&
        ((bodies->flags[a] | bodies->flags[b]) & QS_IS_SHAPED)) {
        qs_shape first = qs_shape_at(bodies, a, bodies->position[a]);
        qs_shape second = qs_shape_at(bodies, b, bodies->position[b]);
        gap = qs_shape_gap(&first, &second);
    } else {
        gap = qs_circle_gap(bodies->position[a], bodies->extent[a], bodies->position[b],
                            bodies->extent[b]);
    }
    begin->point = gap.point;
    begin->normal = gap.normal;
}

/* Records that a pair touches at time `t`, on the way to its final positions. */
void qs_pair_found(qs_world *world, uint32_t pair, double t);

/* Applies on_hit to a pair that begins. False if it cannot, because one has been removed. */
bool qs_pair_hits(qs_world *world, uint64_t key, double t);
void qs_find_contacts(qs_world *world);

/* ---- events.c ---- */
void qs_report_events(qs_world *world);

/* ---- paths.c ---- */

/* A waypoint replaces any of that body's that are not earlier. */
void qs_add_waypoint(qs_world *world, uint32_t body, double t, qs_vec2 position);

static inline void qs_note_waypoint(qs_world *world, uint32_t body, double t, qs_vec2 position)
{
    if (world->paths.wanted)
        qs_add_waypoint(world, body, t, position);
}

void qs_order_paths(qs_world *world);

#endif
