/* Writes text formats other than JSON, in which a user's text must stay text. In all of them,
 * control characters and bytes that are not UTF-8 become U+FFFD. */
#ifndef QS_FILE_ESCAPE_H
#define QS_FILE_ESCAPE_H

#include "base/error.h"
#include "file/output.h"

/* For our own markup and numbers, of under 1,024 bytes. Nothing is escaped. */
void qs_put(qs_output *output, const char *format, ...) QS_PRINTF(2);

/* One whole field, quoted if need be. Text that a spreadsheet would take for a formula gets a
 * leading apostrophe; a plain number, such as -1, does not. */
void qs_put_csv(qs_output *output, const char *text);

/* For a table's cell, or anywhere else within a line. Line breaks become spaces. */
void qs_put_markdown(qs_output *output, const char *text);

/* For an element's text or an attribute's value. */
void qs_put_xml(qs_output *output, const char *text);

/* One word for a POSIX shell, quoted if need be. It alone keeps every byte, so escape it again for
 * wherever it is shown. */
void qs_put_shell_word(qs_output *output, const char *word);

/* The same as text, to be freed; NULL when memory runs out. */
char *qs_shell_word(const char *word);

/* ---- Markdown tables ---- */

typedef struct qs_table_column {
    const char *title;
    bool is_number; /* aligned to the right */
} qs_table_column;

void qs_put_table_head(qs_output *output, const qs_table_column *columns, size_t count);

/* A row starts with a user's text. Each later cell is our own markup, as for qs_put. More may be
 * put in a cell before the next one starts. */
void qs_begin_table_row(qs_output *output, const char *first_cell);
void qs_put_table_cell(qs_output *output, const char *markup);
void qs_end_table_row(qs_output *output);

#endif
