/* In `swept`, each moving body is on a straight leg that ends at a wall, at a static blocker, or
 * with the frame. Times are fractions of the frame, and rates are per frame. */
#ifndef QS_WORLD_LEGS_H
#define QS_WORLD_LEGS_H

#include "geometry/impact.h"
#include "world/walls.h"

typedef enum qs_ending {
    QS_ENDS_AT_X,
    QS_ENDS_AT_Y,
    QS_ENDS_AT_BLOCKER,
    QS_ENDS_HALTED,
    QS_ENDS_WITH_FRAME
} qs_ending;

struct qs_leg {
    double start, end;
    qs_vec2 from, to, rate;
    double angle, spin; /* the angle at the start */
    uint32_t number;    /* of the legs before it, in this frame */
    uint32_t course;    /* or QS_NONE, for a body that nothing can deflect */
    qs_ending ending;
};

/* What a body that may be deflected carries from leg to leg. */
struct qs_course {
    qs_walls walls;
    qs_vec2 wanted;                      /* its rate, were no blocker in the way */
    qs_rect limits;                      /* that `clamp` has set */
    uint32_t first_normal, normal_count; /* of the moving blockers that it slides on */
    uint32_t stalls;
};

/* A piece of a static blocker that is all but touching a piece of the body. */
struct qs_brush {
    uint32_t blocker, pair, own_piece, piece;
    double distance, skin;
    qs_vec2 normal;
};

/* Far more than rounding can err by, for two bodies at these places, and far less than anyone can
 * see. A body is kept this far from a static blocker, so it is always plain which side it is on. */
static inline double qs_skin(const qs_moving *a, const qs_moving *b)
{
    qs_vec2 furthest = qs_upper(qs_upper(a->position, qs_negate(a->position)),
                                qs_upper(b->position, qs_negate(b->position)));
    return 0x1p-46 * (furthest.x + furthest.y + a->extent + b->extent) + 1e-150;
}

/* A body from time `t` on, along the line of its present leg. */
qs_moving qs_moving_at(const qs_world *world, uint32_t body, double t);

/* qs_impact, which fails the world if the search gives up. */
double qs_checked_impact(qs_world *world, uint32_t body, const qs_moving *a, const qs_moving *b,
                         double slack, double span);

/* Sets the rate and end of the leg that a body starts, from its course. */
void qs_plan_leg(qs_world *world, uint32_t body);

/* ---- blocking.c: static blockers ---- */

/* Finds the blockers that the body touches now, and amends its leg's rate and start for them. */
void qs_obey_blockers(qs_world *world, uint32_t body);

/* Times from a leg's start, to the first blocker that it does not touch already. */
typedef struct qs_approach {
    double stop; /* half a skin short; INFINITY if there is none within `span` */
    double touch, skin;
} qs_approach;

/* To be called after qs_obey_blockers. */
qs_approach qs_approach_blocker(qs_world *world, uint32_t body, double span);

/* ---- swept.c ---- */
void qs_expect_touch(qs_world *world, uint32_t pair, double t);

#endif
