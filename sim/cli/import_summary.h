/* What `quadsweep import` tells a person. */
#ifndef QS_CLI_IMPORT_SUMMARY_H
#define QS_CLI_IMPORT_SUMMARY_H

#include <stdio.h>

#include "tools/import/import.h"

/* The command as it was typed. `output` may be NULL. */
typedef struct qs_import_call {
    const char *path, *output;
    qs_import_request request;
} qs_import_call;

void qs_print_import_summary(FILE *out, const qs_import *import, qs_import_call call);
void qs_print_import_warnings(FILE *out, const qs_import *import);

/* After a failure with a doubt: a table of levels or layers, and a command to copy. */
void qs_print_import_choices(FILE *out, const qs_import *import, qs_import_call call);

#endif
