/* The one place that reads input files. Whatever Unicode encoding they have, UTF-8 comes out. */
#ifndef QS_IO_TEXT_H
#define QS_IO_TEXT_H

#include "base/memory.h"
#include "quadsweep.h"

typedef QS_ARRAY(char) qs_text;

/* What messages call a path: itself, or "standard input" for "-". */
const char *qs_input_label(const char *path);

/* Fills a zeroed `text`, without a byte-order mark and with a zero after its last byte. Free
 * `items` even if it fails. Bytes that are not UTF-8 are left for the parser, which knows their
 * line. */
qs_status qs_text_read(const char *path, qs_text *text, qs_error *error);

/* The length of the character that starts a terminated string, or 0 if it is not valid UTF-8. */
size_t qs_utf8_decode(const char *text, uint32_t *character);

#endif
