/* The files that `run` writes for CI systems. */
#ifndef QS_CLI_RUN_REPORTS_H
#define QS_CLI_RUN_REPORTS_H

#include "cli/job.h"
#include "tools/run/run.h"

/* Start it zeroed, and free it whatever happens. The outputs are the job's, or NULL. */
typedef struct qs_run_reports {
    qs_output *junit, *markdown, *markdown_details;
    qs_writer benchmarks;
    qs_perfetto perfetto;
    bool timed;
    json_t *names; /* of the scenarios so far, since CI systems tell them apart by name */
} qs_run_reports;

/* Opens those that the arguments ask for, and adds to the options what they need. */
qs_status qs_run_reports_begin(qs_run_reports *reports, qs_job *job, const qs_arguments *arguments,
                               qs_run_options *options, qs_error *error);
qs_status qs_run_reports_add(qs_run_reports *reports, const qs_scenario *scenario,
                             const qs_run_report *run, qs_error *error);
void qs_run_reports_end(qs_run_reports *reports);
void qs_run_reports_free(qs_run_reports *reports);

#endif
