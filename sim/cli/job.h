/* The files behind the arguments that commands share: operands with --set, and -o. */
#ifndef QS_CLI_JOB_H
#define QS_CLI_JOB_H

#include <stdio.h>

#include "cli/arguments.h"
#include "io/output.h"
#include "io/scenario.h"

/* Start it zeroed, and close it whatever happens. */
typedef struct qs_job {
    qs_output *output;        /* NULL without -o */
    qs_output *second_output; /* or NULL */
    FILE *summary;            /* where text for people goes */
    QS_ARRAY(qs_scenario *) scenarios;
} qs_job;

/* Refuses an output that would replace one of the operands. */
qs_status qs_job_open_output(qs_job *job, const qs_arguments *arguments, qs_error *error);

/* After that, the same for another option that names a file, which may not be -o's. */
qs_status qs_job_open_second_output(qs_job *job, const qs_arguments *arguments, const char *option,
                                    qs_error *error);

/* Loads every operand, so that a bad one is found before any work is done. */
qs_status qs_job_load_scenarios(qs_job *job, const qs_arguments *arguments, qs_error *error);

void qs_job_close(qs_job *job);

#endif
