#ifndef BENCH_SCENARIO_CROWD_H
#define BENCH_SCENARIO_CROWD_H

#include "crowd.h"
#include "io/scenario.h"

/* Fills a zeroed crowd with the bodies that the scenario's spawners make in its first frame. Free
 * the crowd even if this fails. */
qs_status scenario_crowd(const qs_scenario *scenario, crowd *bodies, qs_error *error);

#endif
