/* Decodes a block of cells: a list, CSV, or base64 that may hold zlib, gzip or zstd. */
#ifndef QS_TOOLS_IMPORT_CELLS_H
#define QS_TOOLS_IMPORT_CELLS_H

#include "tools/import/level.h"

/* `layer` gives the encoding and the compression. The data must fill the chunk exactly, and no more
 * than that is ever decompressed. */
qs_status qs_decode_cells(const json_t *layer, const json_t *data, qs_chunk *chunk,
                          qs_error *error);

#endif
