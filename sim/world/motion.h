/* A motion mode moves the bodies through a frame. Every other stage is the same in all modes. */
#ifndef QS_WORLD_MOTION_H
#define QS_WORLD_MOTION_H

#include "quadsweep.h"

typedef struct qs_motion_mode {
    size_t state_size; /* the state starts zeroed, and only the mode looks at it */

    /* Takes each moving body from `position` to where it ends, and reports the pairs that touch on
     * the way with qs_pair_found. One that is not in `slow_path` meets no tile or bound on its way
     * to `next`. */
    void (*advance)(qs_world *world, void *state);
    void (*release)(const qs_allocator *allocator, void *state);

    bool lists_fast_pairs; /* if there are fast bodies, `advance` calls qs_list_fast_pairs */
} qs_motion_mode;

extern const qs_motion_mode qs_stepped_mode; /* `substep` and `discrete`: stepped.h */
extern const qs_motion_mode qs_swept_mode;   /* swept.h */
extern const qs_motion_mode qs_block_mode;   /* `swept` with the `block` response: block.h */

#endif
