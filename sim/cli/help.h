/* The --help pages, made from the tables of commands, options and settings. */
#ifndef QS_CLI_HELP_H
#define QS_CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

void qs_print_overview(FILE *out);
void qs_print_help(FILE *out, const qs_command *command);

#endif
