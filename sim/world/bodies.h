/* Where bodies are stored: one array a property, in creation order.
 *
 * A body's index is its slot in the broadphase, and orders it for moves, hits and events. A removed
 * body leaves a hole, until there are enough holes to be worth closing. */
#ifndef QS_WORLD_BODIES_H
#define QS_WORLD_BODIES_H

#include "base/bits.h"
#include "base/memory.h"
#include "broadphase/scan.h"
#include "geometry/shape.h"
#include "quadsweep_plugin.h"

#define QS_NONE UINT32_MAX

enum {
    QS_MOST_BODIES = 1 << 26
};

typedef QS_ARRAY(uint32_t) qs_indices;

/* The bits of `flags`. Plugins see the first three. */
enum {
    QS_IS_ALIVE = QS_SLOT_PRESENT,
    QS_IS_STATIC = QS_SLOT_STATIC,
    QS_IS_CHANGED = QS_SLOT_CHANGED,
    QS_IS_SHAPED = 8, /* the test of bounding circles does not settle whether it touches */
    QS_IS_BLOCKER = 16,
    QS_IS_REACTIVE = 32,   /* it has an on_hit */
    QS_IS_FAST = 64,       /* its move in this frame is longer than the `step` setting */
    QS_IN_BASE_PAIRS = 128 /* its box is one that the pair cache's base list goes by */
};

/* The bits of `traits`. They repeat facts from qs_body, which is slow to read in a hot loop. */
enum {
    QS_SPINS = 1,
    QS_STEERS = 2, /* it has a qs_steering */
    QS_HAS_ANGLE = 4,
    QS_STOPS = 8,          /* on a hit */
    QS_STOP_PENDING = 16,  /* a hit has stopped it, and its move has yet to be cut short */
    QS_IGNORES_WALLS = 32, /* it is a sensor, or attached */
    QS_IS_ONE_WAY = 64,
    QS_IS_ATTACHED = 128,
    QS_HAS_ATTACHED = 256,   /* others move with it, or once did */
    QS_WAS_PLACED = 512,     /* it spawned or was teleported just before this frame */
    QS_MAY_OVERLAP = 1024,   /* `block` has seen it inside a wall, or could not keep it out */
    QS_IS_CROWDED = 2048,    /* the same, for a body that it blocks in turn */
    QS_FLEW_STRAIGHT = 4096, /* between the last two times that its box was fitted */
    QS_IS_SENSOR = 8192,
    QS_WAS_ALTERED = 16384 /* its pairs must be found anew, since a setter has changed it */
};

typedef enum qs_lifecycle {
    QS_NOT_SPAWNED,
    QS_ACTIVE,
    QS_JUST_REMOVED, /* removed in the latest frame, and still readable */
    QS_FREED         /* a hole */
} qs_lifecycle;

/* What few bodies have. */
typedef struct qs_body_extras {
    qs_vec2 one_way; /* a unit vector, or zero */
    qs_body_id root; /* of an attached blocker, which is no wall for it */
    double floor_snap;
    bool stop_on_slope;
    uint32_t hit_rule_count;
    qs_hit_rule hit_rules[]; /* each `pierce` counts down */
} qs_body_extras;

/* What the loops over all bodies do not need. */
typedef struct qs_body {
    qs_core *core;
    double radius, angle, spin;
    qs_body_extras *extras; /* or NULL */
    qs_vec2 parked;         /* its position while it is out of play */
    uint64_t blocks;
    uint32_t group, pierce, spawn_frame, lifetime;
    uint32_t steering; /* its index in the steering list, or QS_NONE */
    uint8_t lifecycle, on_hit, on_wall;
} qs_body;

typedef struct qs_float2 {
    float x, y;
} qs_float2;

typedef struct qs_bodies {
    const qs_allocator *allocator;
    uint32_t count, capacity, holes;
    qs_body_id last_id;
    uint32_t living_count, moving_count;

    /* Of all bodies ever added, so that a frame can skip what no body needs. */
    unsigned any_flags, any_traits;
    bool any_filters, any_groups;
    uint64_t blocked_layers;

    /* Not a number while the body is out of play, so that it touches nothing and needs no check. */
    qs_vec2 *position;
    /* Where it is heading. The two arrays are swapped in each frame; fast_pairs.c then reuses this.
     */
    qs_vec2 *next;
    qs_vec2 *velocity;

    /* While its position is strictly between these, it is inside `box` and clear of all walls. */
    qs_float2 *safe_min, *safe_max;
    qs_box *box;           /* what the broadphase knows: all that it may cover for some frames */
    qs_float2 *fitted_at;  /* its position when that box was fitted */
    uint8_t *fitted, *due; /* the lowest byte of that frame, and of the one for its next box */

    qs_rect *bounds; /* of its shape, relative to its position */
    double *extent;  /* the radius of its bounding circle */
    float *inner;    /* of a circle well inside its shape, which may be negative */
    uint8_t *flags;
    uint16_t *traits;
    qs_filter *filter;
    qs_body_id *id;
    qs_body *body;
    uint64_t *user_data; /* NULL until some body has any */

    uint64_t *moving;    /* the set of those that are alive and not static */
    uint64_t *spinning;  /* of those, the ones that spin; other bits mean nothing */
    uint64_t *slow_path; /* the set of those that cannot simply go to `next` in this frame */
    qs_indices fast;     /* those with QS_IS_FAST, in creation order */

    /* The words of `moving` that had members as this frame's move began, so that static bodies cost
     * nothing. Only these words of `slow_path` mean anything. */
    qs_indices moving_words;
} qs_bodies;

/* Adds a zeroed body at the end, with the next id. False when memory runs out. */
bool qs_bodies_append(qs_bodies *bodies);
void qs_bodies_free(qs_bodies *bodies);

/* Forgets them all, and keeps the arrays. */
void qs_bodies_clear(qs_bodies *bodies);

/* Makes room for `user_data`. False when memory runs out. */
bool qs_bodies_allow_user_data(qs_bodies *bodies);

/* QS_NONE if the id is unknown, or its body has been freed. */
uint32_t qs_bodies_find(const qs_bodies *bodies, qs_body_id id);

/* Closes the holes. `new_index` gets each old index's new one, or QS_NONE. */
void qs_bodies_compact(qs_bodies *bodies, uint32_t *new_index);

/* For a list that names no hole. */
static inline void qs_renumber(const qs_indices *list, const uint32_t *new_index)
{
    for (size_t i = 0; i < list->count; i++)
        list->items[i] = new_index[list->items[i]];
}

/* Until the first compaction an id is its index plus one, which saves a read of memory. */
static inline bool qs_ids_follow_indices(const qs_bodies *bodies)
{
    return bodies->last_id == bodies->count;
}

static inline qs_body_id qs_id_of(const qs_bodies *bodies, uint32_t index)
{
    return qs_ids_follow_indices(bodies) ? index + 1 : bodies->id[index];
}

/* Fills `moving_words`. False when memory runs out. */
bool qs_list_moving_words(qs_bodies *bodies);

/* Takes a body out of play, keeping its position in `parked`. */
void qs_bodies_park(qs_bodies *bodies, uint32_t index);

void qs_bodies_turn(qs_bodies *bodies, uint32_t index, double angle);

/* Turns the members of one word of a set by a frame's spin. */
void qs_bodies_spin(qs_bodies *bodies, uint64_t members, size_t word, double tick_rate);

static inline qs_shape qs_shape_at(const qs_bodies *bodies, uint32_t index, qs_vec2 position)
{
    return (qs_shape){bodies->body[index].core, bodies->body[index].radius, position};
}

/* Starts to load the shapes of the pair with this key. */
QS_INLINE void qs_prefetch_shapes(const qs_bodies *bodies, uint64_t key)
{
    uint32_t a = (uint32_t)(key >> 32);
    uint32_t b = (uint32_t)key;
    if ((bodies->flags[a] | bodies->flags[b]) & QS_IS_SHAPED) {
        qs_prefetch_core(bodies->body[a].core);
        qs_prefetch_core(bodies->body[b].core);
    }
}

/* Its bounds, or for a spinning body the box around all its turns. */
static inline qs_rect qs_turning_bounds(const qs_bodies *bodies, uint32_t index)
{
    const qs_body *body = &bodies->body[index];
    if (!(bodies->traits[index] & QS_SPINS) || !body->core)
        return bodies->bounds[index];
    return qs_rect_grow((qs_rect){{0, 0}, {0, 0}}, body->core->extent + body->radius);
}

/* Puts every body at its `next`. */
static inline void qs_bodies_arrive(qs_bodies *bodies)
{
    qs_vec2 *previous = bodies->position;
    bodies->position = bodies->next;
    bodies->next = previous;
}

static inline void qs_bodies_set_moving(qs_bodies *bodies, uint32_t index)
{
    qs_set_bit(bodies->moving, index);
    (bodies->traits[index] & QS_SPINS ? qs_set_bit : qs_clear_bit)(bodies->spinning, index);
}

static inline void qs_bodies_set_alive(qs_bodies *bodies, uint32_t index)
{
    bodies->flags[index] |= QS_IS_ALIVE;
    bodies->body[index].lifecycle = QS_ACTIVE;
    bodies->living_count++;
    if (!(bodies->flags[index] & QS_IS_STATIC)) {
        qs_bodies_set_moving(bodies, index);
        bodies->moving_count++;
    }
}

/* Rounding never reorders two numbers, so what is strictly inside as floats is inside exactly. */
static inline bool qs_is_in_safe_range(const qs_bodies *bodies, uint32_t index, qs_vec2 position)
{
    qs_float2 min = bodies->safe_min[index];
    qs_float2 max = bodies->safe_max[index];
    float x = (float)position.x;
    float y = (float)position.y;
    return (min.x < x) & (x < max.x) & (min.y < y) & (y < max.y);
}

/* Sends it down the slow path until its box is next fitted. */
static inline void qs_empty_safe_range(const qs_bodies *bodies, uint32_t index)
{
    bodies->safe_min[index] = bodies->safe_max[index];
}

/* Its position, in play or not. */
static inline qs_vec2 qs_position_of(const qs_bodies *bodies, uint32_t index)
{
    return isnan(bodies->position[index].x) ? bodies->body[index].parked : bodies->position[index];
}

/* Whether their layers and groups let two bodies be a pair. */
static inline bool qs_may_collide(const qs_bodies *bodies, uint32_t a, uint32_t b)
{
    return qs_filters_admit(bodies->filter[a], bodies->filter[b]) &&
           !(bodies->flags[a] & bodies->flags[b] & QS_IS_STATIC) &&
           (bodies->body[a].group == 0 || bodies->body[a].group != bodies->body[b].group);
}

/* Whether any body of the world may block this one. */
static inline bool qs_is_blockable(const qs_bodies *bodies, uint32_t index)
{
    return bodies->blocked_layers && (bodies->blocked_layers & bodies->filter[index].layer) &&
           !(bodies->traits[index] & QS_IGNORES_WALLS);
}

/* Whether a hit has stopped the body since this was last asked. */
static inline bool qs_take_stop(const qs_bodies *bodies, uint32_t index)
{
    bool pending = bodies->traits[index] & QS_STOP_PENDING;
    bodies->traits[index] &= (uint16_t)~QS_STOP_PENDING;
    return pending;
}

static inline void qs_clear_flags(qs_bodies *bodies, uint32_t index, unsigned flags)
{
    bodies->flags[index] &= (uint8_t)~flags;
}

#endif
