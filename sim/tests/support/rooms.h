/* Random rooms for the `block` response, and plain geometry to judge what happens in them. The
 * geometry shares nothing with the engine's: it has no convex pieces, only distances between edges.
 */
#ifndef QS_TESTS_ROOMS_H
#define QS_TESTS_ROOMS_H

#include <stdio.h>

#include "tests/support/worlds.h"

enum {
    QS_ROOM_CELLS = 10, /* along each side */
    QS_ROOM_KINDS = 7,
    QS_ROOM_POINTS = 8,
    QS_ROOM_WALLS = QS_ROOM_CELLS * QS_ROOM_CELLS + 16
};

/* A wall or a shot. A polygon always surrounds its position. */
typedef struct qs_room_part {
    qs_body_def def; /* its points are not set */
    qs_vec2 points[QS_ROOM_POINTS];
    size_t count;
    double extent;
    qs_vec2 turn; /* the cosine and sine of def.angle */
    qs_rect box;  /* about its position, at that angle */
    bool is_body; /* else a tile, or a side of the bounds */
} qs_room_part;

typedef struct qs_room {
    qs_random random;
    bool on_lattice; /* with round numbers, so that things meet exactly */
    bool has_movers;
    qs_vec2 origin;
    uint8_t tiles[QS_ROOM_CELLS * QS_ROOM_CELLS];
    qs_room_part walls[QS_ROOM_WALLS];
    size_t wall_count;
} qs_room;

static inline qs_vec2 qs_room_polar(double length, double degrees)
{
    return (qs_vec2){length * cos(degrees * M_PI / 180), length * sin(degrees * M_PI / 180)};
}

void qs_room_make(qs_room *room, uint64_t seed);

/* Somewhere in the room, perhaps in a wall. Shots ignore each other. */
qs_room_part qs_room_shot(qs_room *room);

/* Sets ids[i] for each wall that is a body. */
qs_world *qs_room_world(const qs_room *room, qs_world_def def, const char *settings,
                        qs_body_id *ids);
qs_body_id qs_room_add(qs_world *world, const qs_room_part *part);

/* As a scenario. */
void qs_room_print(FILE *out, const qs_room *room, const qs_room_part *shots, size_t count,
                   int frames);

/* A part's position and angle at the start and the end of a steady move. */
typedef struct qs_room_move {
    const qs_room_part *part;
    qs_vec2 from, to;
    double from_angle, to_angle;
} qs_room_move;

/* Whether they come within `gap` of each other. With a gap of 0, whether the shot gets into the
 * wall by more than a millionth of its size. */
bool qs_room_meet(qs_room_move shot, qs_room_move wall, double gap);

/* Returns how many corners it has. */
size_t qs_room_corners(const qs_room_part *part, qs_vec2 position, double angle, qs_vec2 *corners);

#endif
