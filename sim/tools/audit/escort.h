/* Follows a point among walls, to tell when it enters them and whether it comes out elsewhere.
 *
 * A point that rests on a surface or slides along it has entered nothing, yet one that runs down
 * the seam between two walls has. So the point is given an escort of shadows, each a little way off
 * and strictly outside. It has entered when no shadow can keep up without touching a wall. */
#ifndef QS_TOOLS_AUDIT_ESCORT_H
#define QS_TOOLS_AUDIT_ESCORT_H

#include "tools/audit/spans.h"

enum {
    QS_MOST_SHADOWS = 9
};

/* Where a path passes a wall's surface. */
typedef struct qs_doorway {
    qs_vec2 point, outward, heading;
} qs_doorway;

/* Zeroed, it stands for a point that has only just appeared. */
typedef struct qs_escort {
    qs_vec2 shadows[QS_MOST_SHADOWS];
    size_t shadow_count; /* 0 inside a wall, or well clear of all */
    bool entered;        /* it is inside, and came from outside */
    qs_doorway entry;
    double travelled; /* since the entry */
} qs_escort;

/* Walls are taken together, as one solid. */
typedef struct qs_walls {
    const qs_silhouette *const *shapes; /* placed in the world */
    size_t count;
    double slack; /* how far the shadows keep from the point */
    qs_spells *scratch, *inside;

    /* The point, having entered, is in one of `shapes` from this fraction of its move. */
    void (*visit)(void *context, size_t wall, double fraction);
    /* It has left them all. */
    void (*leave)(void *context, bool through, double travelled);
    void *context;
} qs_walls;

void qs_escort_move(qs_escort *escort, const qs_walls *walls, qs_stroke move);

#endif
