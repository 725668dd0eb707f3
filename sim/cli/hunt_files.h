/* The scenarios that --save keeps of a hunt's cases. */
#ifndef QS_CLI_HUNT_FILES_H
#define QS_CLI_HUNT_FILES_H

#include "cli/arguments.h"
#include "tools/hunt/hunt.h"

/* Start it zeroed, and close it whatever happens. Without --save it stays empty. */
typedef struct qs_case_files {
    char *paths[QS_FINDING_KINDS];
    qs_output *outputs[QS_FINDING_KINDS];
} qs_case_files;

qs_status qs_open_case_files(qs_case_files *files, const qs_arguments *arguments, qs_error *error);
qs_status qs_save_case_files(const qs_case_files *files, const qs_hunt_report *report,
                             qs_error *error);
void qs_close_case_files(qs_case_files *files);

#endif
