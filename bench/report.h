/* A finished race, as a table on stdout and as a JSON file. A ratio is the fastest yardstick's time
 * over a contender's, so higher is better. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "race.h"

void report_heading(void);

/* Writes FOLDER/WORKLOAD.json. `note` goes with the figures wherever they are shown. */
qs_status report_race(race *finished, const char *note, const char *folder, qs_error *error);

#endif
