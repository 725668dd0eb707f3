/* For the commands that read their input more than once. */
#ifndef QS_CLI_PIPED_INPUT_H
#define QS_CLI_PIPED_INPUT_H

#include "quadsweep.h"

/* What a pipe gives is kept in a temporary file, which then stands in as standard input: *path
 * becomes "-", and qs_rewind_input works on it. */
qs_status qs_keep_if_piped(const char **path, qs_error *error);

#endif
