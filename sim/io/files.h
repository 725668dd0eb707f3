/* The system calls behind io/output.h. On failure each returns -1, false or NULL, and sets errno.
 */
#ifndef QS_IO_FILES_H
#define QS_IO_FILES_H

#include <stdbool.h>
#include <stddef.h>

bool qs_write_all(int file, const void *bytes, size_t count);

/* Copies `from`, from its start, to where `to` has got to. */
bool qs_copy_file(int from, int to);

/* Where a chain of symbolic links ends, whether or not a file is there. The caller frees it. */
char *qs_follow_links(const char *path);

/* Opens a file with no name in the folder of `neighbour`, or in the temporary folder for NULL. */
int qs_open_unnamed(const char *neighbour);

/* Gives `path` the contents of `from` in one step, keeping its mode if it exists. */
bool qs_replace_file(int from, const char *path);

#endif
