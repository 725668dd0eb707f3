/* Finished races, as a table on stdout and as JSON. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "io/writer.h"
#include "race.h"

qs_status report_begin(qs_writer *writer, qs_error *error);
void report_end(qs_writer *writer);

/* A ratio is the faster peer's time over ours: higher is better. */
void report_against_peers(qs_writer *writer, race *finished);

/* A cost is a contender's time over that of the last one: lower is better. */
void report_against_last(qs_writer *writer, race *finished);

#endif
