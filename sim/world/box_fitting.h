/* Fits one body's box and safe range (fat_boxes.h). A new box has QS_IS_CHANGED. */
#ifndef QS_WORLD_BOX_FITTING_H
#define QS_WORLD_BOX_FITTING_H

#include "world/bodies.h"

/* Gives each a box that should last until its next turn. Threads may do different bodies at once.
 */
void qs_fit_due(const qs_world *world, const uint32_t *bodies, size_t count);

/* The same for the bodies in a slice of `moving_words`, if the `margin` is 0 (tight_boxes.c). */
void qs_fit_tightly(const qs_world *world, qs_slice words);

/* Whether all bodies are circles that nothing turns aside, with no tiles about. */
bool qs_are_all_plain(const qs_world *world);

/* Each body on the slow path becomes a fast body or a stray, if it needs a box for this frame. */
void qs_fit_slow_path(qs_world *world);

void qs_fit_static(qs_world *world, uint32_t body);

/* How far a slow body is expected to get in a frame, at most, along either axis. */
double qs_expected_travel(const qs_world *world, uint32_t body);

#endif
