/* Turns a Tiled map or an LDtk level into a scenario. */
#ifndef QS_TOOLS_IMPORT_IMPORT_H
#define QS_TOOLS_IMPORT_IMPORT_H

#include "tools/import/readers.h"
#include "tools/import/walls.h"

/* As the user typed them; NULL or none where the choice is left to us. */
typedef struct qs_import_request {
    const char *level;
    const char *const *layers;
    size_t layer_count;
    const char *solid;
} qs_import_request;

typedef enum qs_import_doubt {
    QS_NO_DOUBT,
    QS_WHICH_LEVEL,
    QS_WHICH_LAYER /* or which rule */
} qs_import_doubt;

/* Start it zeroed, and free it whatever happens. */
typedef struct qs_import {
    qs_shelf shelf; /* after a success, the faults of its files are warnings */
    qs_ldtk_entries levels;
    qs_level level;
    qs_layer_parts parts; /* one for each layer */
    qs_rule rule;
    qs_walls walls;
    json_t *scenario;
    qs_import_doubt doubt; /* after a failure: the choices that are worth showing */
} qs_import;

/* The request's texts must outlive the import. */
qs_status qs_import_file(const char *path, qs_import_request request, qs_import *import,
                         qs_error *error);

/* The same for UTF-8 in memory, which it overwrites, with a zero after its `length` bytes. `path`
 * is where it came from; if that is NULL, no file is opened. Errors do not name it. */
qs_status qs_import_text(char *text, size_t length, const char *path, qs_import_request request,
                         qs_import *import, qs_error *error);

void qs_import_free(qs_import *import);

#endif
