/* The big jump: from a long run straight to a few bodies just before the failure. */
#ifndef QS_TOOLS_SHRINK_JUMP_H
#define QS_TOOLS_SHRINK_JUMP_H

#include "tools/shrink/clip.h"
#include "tools/shrink/lab.h"

/* Footage that can be seen again. */
typedef struct qs_source {
    const qs_scenario *scenario;
    const char *trace; /* a path, if there is no scenario */
} qs_source;

/* Offers clips that start ever longer before the moment, each with ever more of its bodies, until
 * one is accepted. Each is given `expectation`, which may be NULL. */
bool qs_jump(qs_lab *lab, qs_source source, const qs_moment *moment, const json_t *expectation);

/* Tries to start the best draft later. */
bool qs_start_later(qs_lab *lab);

#endif
