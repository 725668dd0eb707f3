/* What a hunt found, for people. */
#ifndef QS_CLI_HUNT_SUMMARY_H
#define QS_CLI_HUNT_SUMMARY_H

#include <stdio.h>

#include "tools/hunt/hunt.h"

/* `saved` has the path of each kind's case, or NULL where it was not saved. */
void qs_print_hunt_summary(FILE *out, const qs_scenario *scenario, const qs_hunt_report *report,
                           char *const saved[QS_FINDING_KINDS]);

#endif
