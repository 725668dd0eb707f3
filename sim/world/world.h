/* The folder `world` is the simulator: it stores the bodies, and takes them through a frame.
 *
 * A frame is a list of stages, in run_frame of world.c. Each stage has a header with its own state,
 * and this struct holds those states together. Other folders use only quadsweep.h. */
#ifndef QS_WORLD_WORLD_H
#define QS_WORLD_WORLD_H

#include "base/error.h"
#include "geometry/overlap.h"
#include "tiles/grid.h"
#include "world/attachments.h"
#include "world/body_def.h"
#include "world/events.h"
#include "world/fat_boxes.h"
#include "world/kernels.h"
#include "world/lifecycle.h"
#include "world/motion.h"
#include "world/nearby.h"
#include "world/one_way.h"
#include "world/pair_cache.h"
#include "world/paths.h"
#include "world/response.h"
#include "world/steering.h"

/* Larger coordinates than this do not raise the tolerance of the whole world, only their own. */
#define QS_LARGEST_WALL_SCALE 0x1p20

struct qs_world {
    /* Fixed when the world is created. */
    const qs_allocator *allocator; /* NULL, or the next; parts of the world keep this pointer too */
    qs_allocator given_allocator;
    qs_settings settings;
    qs_vector_path vector_path;
    qs_kernels kernels;
    qs_overlap_test *overlap;
    qs_thread_pool *threads;
    char threads_text[QS_NUMBER_SIZE];
    qs_rect bounds;   /* infinite if there are none */
    bool is_external; /* another engine moves the bodies: external.h */
    double external_skin;
    uint64_t fingerprint; /* of all in the definition that decides results */

    /* What is simulated. Every stage may read these. */
    qs_grid grid;
    bool tiles_changed; /* just before this frame */
    double wall_scale;  /* under `block`, the size of the static walls' coordinates so far */
    qs_bodies bodies;
    qs_pair_cache cache;
    qs_polygon_cache polygons;

    /* The state of each stage, in the order in which they run. */
    qs_lifecycle_queues lifecycle;
    qs_steering_list steering;
    qs_attachments attachments;
    qs_one_way_state one_way;
    qs_touched_blockers blockers;
    qs_fat_boxes fat_boxes;
    const qs_motion_mode *motion;
    void *motion_state;
    qs_events events;
    qs_paths paths;

    /* Between frames. */
    qs_nearby nearby;
    qs_world *spare; /* in which a snapshot is read, before the two trade their bodies; or NULL */

    double tick_rate;
    qs_frame_stats stats;
    qs_status status; /* the first failure, after which the world cannot step */
    qs_error failure;
};

/* For a zeroed world. The allocator may be NULL. */
void qs_use_allocator(qs_world *world, const qs_allocator *allocator);

typedef void qs_frame_stage(qs_world *world);
#define QS_STAGES(...) ((qs_frame_stage *const[]){__VA_ARGS__, NULL})

/* Runs stages until one fails. */
static inline void qs_run_stages(qs_world *world, qs_frame_stage *const *stages)
{
    for (; *stages && world->status == QS_OK; stages++)
        (*stages)(world);
}

/* Before a frame's first stage, and after its last. */
void qs_start_frame(qs_world *world, double tick_rate);
void qs_finish_frame(qs_world *world);

/* Completes the candidates, with those of the pair cache's unlisted pairs that may touch. */
void qs_list_fast_pairs(qs_world *world, const qs_keys *pairs);

/* Gives the world's failure, if it has one. */
qs_status qs_world_status(const qs_world *world, qs_error *error);

/* A stage that fails records it here and returns; no more stages then run. `body` may be QS_NONE.
 */
void qs_world_fail(qs_world *world, qs_status status, uint32_t body, const char *message);

/* Fails the world unless `allocated`, which it returns. */
static inline bool qs_check_memory(qs_world *world, bool allocated)
{
    if (!allocated)
        qs_world_fail(world, QS_NO_MEMORY, QS_NONE, "out of memory");
    return allocated;
}

static inline void qs_note_waypoint(qs_world *world, uint32_t body, double t, qs_vec2 position)
{
    if (world->paths.wanted)
        qs_add_waypoint(world, body, t, position);
}

#endif
