/* What the slow and the fast bodies of the stepped modes share. */
#ifndef QS_WORLD_STEPPED_H
#define QS_WORLD_STEPPED_H

#include "world/walls.h"

/* Turns a spinning body by one of the frame's `steps`. */
void qs_turn(qs_world *world, uint32_t body, double steps);

/* One sub-step to a destination that the response has amended; returns where it ends. */
qs_vec2 qs_step_past_walls(qs_world *world, qs_walls *walls, qs_vec2 from, qs_vec2 to,
                           uint32_t moved);

void qs_move_fast_bodies(qs_world *world);

#endif
