/* A comparison's outputs, which compare and merge share. */
#ifndef QS_CLI_COMPARE_SUMMARY_H
#define QS_CLI_COMPARE_SUMMARY_H

#include "cli/job.h"
#include "tools/compare/comparison.h"

#define QS_SHEET_OPTIONS                                                 \
    {"csv", 0, "FILE", "write a comparison's tables as CSV"},            \
    {                                                                    \
        "markdown", 0, "FILE", "write a comparison's tables as Markdown" \
    }

/* Each is NULL unless its option was given. */
typedef struct qs_sheets {
    qs_output *csv, *markdown;
} qs_sheets;

/* Opens -o, --csv and --markdown. */
qs_status qs_open_sheets(qs_job *job, const qs_arguments *arguments, qs_sheets *sheets,
                         qs_error *error);

/* Writes those files, and then prints the tables. */
qs_status qs_deliver_comparison(const qs_job *job, qs_sheets sheets,
                                const qs_comparison *comparison, qs_error *error);

#endif
