/* Finds the bodies whose boxes meet, among layers that admit each other. */
#ifndef QS_TOOLS_AUDIT_NEIGHBOURS_H
#define QS_TOOLS_AUDIT_NEIGHBOURS_H

#include "tools/audit/cast.h"

typedef struct qs_neighbour {
    qs_rect box;
    qs_subject *subject;
} qs_neighbour;

/* The bodies of one layer that are static, or those that are not. */
typedef struct qs_troop {
    QS_ARRAY(qs_neighbour) members;
    uint64_t admits;         /* the layers that any member collides with */
    QS_ARRAY(qs_rect) nodes; /* a tree over the members, or none yet */
} qs_troop;

/* Start it zeroed. */
typedef struct qs_neighbourhood {
    qs_troop troops[2 * QS_LAYER_COUNT];
} qs_neighbourhood;

typedef void qs_neighbour_visitor(void *context, qs_subject *earlier, qs_subject *later);

/* These two return false when memory runs out. */
bool qs_neighbourhood_add(qs_neighbourhood *all, qs_subject *subject, double margin);

/* Visits each pair that an engine should test, once, and then empties the neighbourhood. */
bool qs_neighbourhood_visit(qs_neighbourhood *all, qs_neighbour_visitor *visit, void *context);

void qs_neighbourhood_free(qs_neighbourhood *all);

#endif
