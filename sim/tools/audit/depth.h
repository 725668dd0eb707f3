/* How far a path would have to shift for two shapes never to meet. */
#ifndef QS_TOOLS_AUDIT_DEPTH_H
#define QS_TOOLS_AUDIT_DEPTH_H

#include "tools/audit/course.h"

/* The least shift of a connected path, for the course's two shapes. A result below `known` may be
 * given as `known`, which saves work. */
double qs_path_depth(qs_course *course, const qs_stretches *path, double known);

#endif
