/* Numbers as text, with a decimal point whatever the locale. */
#ifndef QS_BASE_NUMBER_H
#define QS_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    QS_NUMBER_SIZE = 32
};

/* False unless the whole of `text` is a finite decimal number. */
bool qs_parse_number(const char *text, double *value);

/* Each writes a terminated string and returns its length. A real gets the fewest digits that read
 * back as the same value; it must be finite, and zero has no sign. */
size_t qs_format_count(uint64_t value, char text[QS_NUMBER_SIZE]);
size_t qs_format_real(double value, char text[QS_NUMBER_SIZE]);

#endif
