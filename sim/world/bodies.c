#include "world/bodies.h"

#include <string.h>

#include "base/memory.h"
#include "base/trig.h"

typedef struct body_column {
    size_t offset, item_size;
} body_column;

#define COLUMN(name)                                              \
    {                                                             \
        offsetof(qs_bodies, name), sizeof *((qs_bodies *)0)->name \
    }

static const body_column columns[] = {
    COLUMN(position), COLUMN(next),   COLUMN(velocity),  COLUMN(safe_min), COLUMN(safe_max),
    COLUMN(box),      COLUMN(bounds), COLUMN(extent),    COLUMN(inner),    COLUMN(flags),
    COLUMN(traits),   COLUMN(filter), COLUMN(id),        COLUMN(body),     COLUMN(fitted_at),
    COLUMN(fitted),   COLUMN(due),    COLUMN(user_data),
};

/* The last is left out while it is not in use. */
static size_t column_count(const qs_bodies *bodies)
{
    return QS_COUNT(columns) - !bodies->user_data;
}

static char *items_of(const qs_bodies *bodies, const body_column *which)
{
    char *items;
    memcpy(&items, (const char *)bodies + which->offset, sizeof items);
    return items;
}

static void zero(qs_bodies *bodies, size_t first, size_t count)
{
    for (size_t i = 0; i < column_count(bodies); i++)
        memset(items_of(bodies, &columns[i]) + first * columns[i].item_size, 0,
               count * columns[i].item_size);
}

static bool grow(qs_bodies *bodies)
{
    size_t capacity = bodies->capacity ? 2 * (size_t)bodies->capacity : 64;
    for (size_t i = 0; i < column_count(bodies); i++)
        if (!qs_resize_in(bodies->allocator, (char *)bodies + columns[i].offset, capacity,
                          columns[i].item_size))
            return false;
    if (!qs_resize_in(bodies->allocator, &bodies->moving, capacity / 64, sizeof(uint64_t)) ||
        !qs_resize_in(bodies->allocator, &bodies->spinning, capacity / 64, sizeof(uint64_t)) ||
        !qs_resize_in(bodies->allocator, &bodies->slow_path, capacity / 64, sizeof(uint64_t)))
        return false;
    bodies->capacity = (uint32_t)capacity;
    return true;
}

bool qs_bodies_append(qs_bodies *bodies)
{
    if (bodies->count == bodies->capacity && !grow(bodies))
        return false;
    /* Vector loops read whole words of bodies, so the last word is kept filled with zeros. */
    if (bodies->count % 64 == 0) {
        zero(bodies, bodies->count, 64);
        bodies->moving[bodies->count / 64] = bodies->spinning[bodies->count / 64] = 0;
    }
    bodies->id[bodies->count++] = ++bodies->last_id;
    return true;
}

bool qs_bodies_allow_user_data(qs_bodies *bodies)
{
    if (bodies->user_data || (bodies->capacity == 0 && !grow(bodies)))
        return bodies->user_data;
    bodies->user_data = qs_allocate(bodies->allocator, bodies->capacity, sizeof *bodies->user_data);
    return bodies->user_data;
}

void qs_bodies_clear(qs_bodies *bodies)
{
    for (const qs_body *body = bodies->body; bodies->count > 0; bodies->count--, body++) {
        if (body->core || body->extras) {
            qs_core_release(bodies->allocator, body->core);
            qs_free(bodies->allocator, body->extras);
        }
    }
    bodies->last_id = bodies->blocked_layers = 0;
    bodies->holes = bodies->living_count = bodies->moving_count = 0;
    bodies->any_flags = bodies->any_traits = 0;
    bodies->any_filters = bodies->any_groups = false;
}

void qs_bodies_free(qs_bodies *bodies)
{
    qs_bodies_clear(bodies);
    for (size_t i = 0; i < column_count(bodies); i++)
        qs_free(bodies->allocator, items_of(bodies, &columns[i]));
    QS_FREE_ALL_IN(bodies->allocator, bodies->moving, bodies->spinning, bodies->slow_path,
                   bodies->fast.items, bodies->moving_words.items);
}

bool qs_list_moving_words(qs_bodies *bodies)
{
    const uint64_t *moving = bodies->moving;
    size_t words = qs_words_for(bodies->count);
    if (!QS_RESERVE_IN(bodies->allocator, &bodies->moving_words, words + 1))
        return false;
    uint32_t *next = bodies->moving_words.items;
    for (size_t word = 0; word < words; word++) {
        while (word + 4 < words &&
               !(moving[word] | moving[word + 1] | moving[word + 2] | moving[word + 3]))
            word += 4;
        *next = (uint32_t)word;
        next += moving[word] != 0;
    }
    bodies->moving_words.count = (size_t)(next - bodies->moving_words.items);
    return true;
}

uint32_t qs_bodies_find(const qs_bodies *bodies, qs_body_id id)
{
    if (id == 0 || id > bodies->last_id)
        return QS_NONE;
    /* Ids ascend, and only the bodies that compaction dropped separate an id from its index. */
    uint64_t dropped = bodies->last_id - bodies->count;
    size_t low = id - 1 > dropped ? (size_t)(id - 1 - dropped) : 0;
    size_t high = id < bodies->count ? (size_t)id : bodies->count;
    /* One that is younger than all of those is at `low`, and needs no search. */
    while (low + 1 < high && bodies->id[low] != id) {
        size_t middle = (low + high) / 2;
        if (bodies->id[middle] <= id)
            low = middle;
        else
            high = middle;
    }
    bool found = low < high && bodies->id[low] == id && bodies->body[low].lifecycle != QS_FREED;
    return found ? (uint32_t)low : QS_NONE;
}

static void move_run(qs_bodies *bodies, size_t to, size_t from, size_t count)
{
    for (size_t i = 0; to != from && count > 0 && i < column_count(bodies); i++) {
        char *items = items_of(bodies, &columns[i]);
        size_t size = columns[i].item_size;
        memmove(items + to * size, items + from * size, count * size);
    }
}

void qs_bodies_compact(qs_bodies *bodies, uint32_t *new_index)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < bodies->count; i++) {
        uint32_t first = i;
        for (; i < bodies->count && bodies->body[i].lifecycle != QS_FREED; i++)
            new_index[i] = kept + i - first;
        if (i < bodies->count)
            new_index[i] = QS_NONE;
        move_run(bodies, kept, first, i - first);
        kept += i - first;
    }
    zero(bodies, kept, 64 * qs_words_for(kept) - kept);
    memset(bodies->moving, 0, qs_words_for(kept) * sizeof(uint64_t));
    for (uint32_t i = 0; i < kept; i++)
        if ((bodies->flags[i] & (QS_IS_ALIVE | QS_IS_STATIC)) == QS_IS_ALIVE)
            qs_bodies_set_moving(bodies, i);
    bodies->count = kept;
    bodies->holes = 0;
}

void qs_bodies_park(qs_bodies *bodies, uint32_t index)
{
    if (!isnan(bodies->position[index].x))
        bodies->body[index].parked = bodies->position[index];
    bodies->position[index] = bodies->next[index] = (qs_vec2){NAN, NAN};
}

static inline void note_angle(qs_bodies *bodies, uint32_t index, double angle)
{
    qs_body *body = &bodies->body[index];
    qs_rect core_box = body->core ? body->core->box : (qs_rect){{0, 0}, {0, 0}};
    body->angle = angle;
    bodies->bounds[index] = qs_rect_grow(core_box, body->radius);
}

void qs_bodies_turn(qs_bodies *bodies, uint32_t index, double angle)
{
    if (bodies->body[index].core)
        qs_core_turn(bodies->body[index].core, angle);
    note_angle(bodies, index, angle);
}

void qs_bodies_spin(qs_bodies *bodies, uint64_t members, size_t word, double tick_rate)
{
    double angles[QS_MOST_DIRECTIONS];
    qs_vec2 directions[QS_MOST_DIRECTIONS];
    uint32_t count = 0;
    uint32_t i;
    QS_EACH_BIT (i, members, word) {
        qs_prefetch_core(bodies->body[i].core);
        angles[count++] = bodies->body[i].angle + bodies->body[i].spin / tick_rate;
    }
    if (count == 0)
        return;
    qs_directions(angles, count, directions);
    count = 0;
    QS_EACH_BIT (i, members, word) {
        if (bodies->body[i].core)
            qs_core_turn_to(bodies->body[i].core, angles[count], directions[count]);
        note_angle(bodies, i, angles[count++]);
    }
}
