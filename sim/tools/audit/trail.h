/* The path of one meeting, kept in bounded memory until its depth is needed. */
#ifndef QS_TOOLS_AUDIT_TRAIL_H
#define QS_TOOLS_AUDIT_TRAIL_H

#include "tools/audit/course.h"

/* Start it zeroed, and free `path.items`. */
typedef struct qs_trail {
    qs_stretches path;
    double depth; /* of the parts that have been measured */
} qs_trail;

/* Adds the part of a plotted course in `window`, within which the shapes touch for `touch`. */
void qs_trail_extend(qs_trail *trail, qs_course *course, qs_spell window, qs_spell touch);

/* Brings `depth` up to date, and empties the path. The course need only have its shapes. */
void qs_trail_measure(qs_trail *trail, qs_course *course);

#endif
