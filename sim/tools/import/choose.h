/* Picks the level and the layers: those asked for, or else the plain choice if there is one. */
#ifndef QS_TOOLS_IMPORT_CHOOSE_H
#define QS_TOOLS_IMPORT_CHOOSE_H

#include "tools/import/import.h"

qs_status qs_choose_level(qs_ldtk_entries levels, const char *wanted, size_t *index,
                          qs_error *error);

/* Marks the parts that are chosen. */
qs_status qs_choose_layers(qs_import *import, qs_import_request request, qs_error *error);

/* The likeliest layer and rule, to show as an example; NULL if every layer is empty. */
const qs_layer_part *qs_likeliest_layer(qs_layer_parts parts);
void qs_likeliest_rule(const qs_layer_part *part, char text[QS_RULE_BYTES]);

#endif
