/* Tells files apart by their keys, in constant memory however large they are. */
#ifndef QS_TOOLS_VIEW_TOP_KEYS_H
#define QS_TOOLS_VIEW_TOP_KEYS_H

#include "quadsweep.h"

/* Calls `found` with each short key of the file's first object. It checks no syntax: that is left
 * to the file's own reader. */
qs_status qs_list_top_keys(const char *path, void (*found)(void *context, const char *key),
                           void *context, qs_error *error);

#endif
