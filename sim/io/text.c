#include "io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "io/limits.h"

enum {
    READ_BYTES = 1 << 16,
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    BYTE_ORDER_MARK = 0xfeff
};

typedef struct encoding {
    size_t width; /* bytes in a code unit */
    bool big_endian;
} encoding;

const char *qs_input_label(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static bool is_character(uint32_t code)
{
    return code <= 0x10ffff && (code < HIGH_SURROGATE || code > 0xdfff);
}

size_t qs_utf8_decode(const char *text, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    *character = code;
    return code >= least[length] && is_character(code) ? length : 0;
}

static size_t utf8_encode(uint32_t code, char *out)
{
    static const uint32_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = 1 + (size_t)(code >= 0x80) + (size_t)(code >= 0x800) + (size_t)(code >> 16 > 0);
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(lead[length] | code);
    return length;
}

static uint32_t unit_at(const qs_text *text, size_t offset, encoding form)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < form.width; i++)
        unit =
            unit << 8 | (uint8_t)text->items[offset + (form.big_endian ? i : form.width - 1 - i)];
    return unit;
}

/* Every format that we read starts with a byte-order mark or an ASCII character. */
static encoding detect_encoding(const qs_text *text)
{
    static const encoding wide[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < QS_COUNT(wide); i++) {
        uint32_t first = text->count >= wide[i].width ? unit_at(text, 0, wide[i]) : 0;
        if (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80))
            return wide[i];
    }
    return (encoding){1, false};
}

/* Reads one character and moves past it; gives an invalid one if the text is damaged. */
static uint32_t next_character(const qs_text *text, size_t *offset, encoding form)
{
    if (*offset + form.width > text->count)
        return UINT32_MAX;
    uint32_t code = unit_at(text, *offset, form);
    *offset += form.width;
    if (form.width != 2 || (code & 0xfc00) != HIGH_SURROGATE || *offset + 2 > text->count)
        return code;
    uint32_t low = unit_at(text, *offset, form);
    *offset += 2;
    if ((low & 0xfc00) != LOW_SURROGATE)
        return UINT32_MAX;
    return 0x10000 + ((code - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
}

static qs_status convert_to_utf8(qs_text *text, encoding form, qs_error *error)
{
    size_t capacity = text->count / 2 * 3 + 1;
    qs_text utf8 = {malloc(capacity), 0, capacity};
    if (!utf8.items)
        return QS_OUT_OF_MEMORY(error);
    for (size_t offset = 0; offset < text->count;) {
        uint32_t code = next_character(text, &offset, form);
        if (!is_character(code)) {
            free(utf8.items);
            return QS_FAIL(error, QS_INVALID,
                           "starts like UTF-%zu text, but is damaged near byte %zu; save it again "
                           "as UTF-8",
                           form.width * 8, offset);
        }
        utf8.count += utf8_encode(code, utf8.items + utf8.count);
    }
    free(text->items);
    *text = utf8;
    return QS_OK;
}

static qs_status decode(qs_text *text, qs_error *error)
{
    encoding form = detect_encoding(text);
    if (form.width > 1)
        QS_TRY(convert_to_utf8(text, form, error));
    text->items[text->count] = '\0';
    if (strncmp(text->items, "\xef\xbb\xbf", 3) == 0) {
        text->count -= 3;
        memmove(text->items, text->items + 3, text->count + 1);
    }
    return QS_OK;
}

static qs_status too_large(qs_error *error)
{
    return QS_FAIL(error, QS_LIMIT, "is larger than the limit of %d MiB", QS_MAX_FILE_BYTES >> 20);
}

static qs_status unreadable(qs_error *error)
{
    return QS_FAIL(error, QS_IO, "cannot read it: %s", strerror(errno));
}

static qs_status read_all(int file, qs_text *text, qs_error *error)
{
    struct stat info;
    if (fstat(file, &info) != 0)
        return unreadable(error);
    if (S_ISDIR(info.st_mode))
        return QS_FAIL(error, QS_IO, "is a folder; name the files in it");
    if (info.st_size > QS_MAX_FILE_BYTES)
        return too_large(error);
    while (text->count <= QS_MAX_FILE_BYTES) {
        if (!QS_RESERVE(text, text->count + READ_BYTES))
            return QS_OUT_OF_MEMORY(error);
        ssize_t got = read(file, text->items + text->count, READ_BYTES);
        if (got == 0)
            return decode(text, error);
        if (got > 0)
            text->count += (size_t)got;
        else if (errno != EINTR)
            return unreadable(error);
    }
    return too_large(error);
}

qs_status qs_text_read(const char *path, qs_text *text, qs_error *error)
{
    int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    qs_status status = file < 0 ? unreadable(error) : read_all(file, text, error);
    if (file >= 0)
        (void)close(file);
    if (status != QS_OK)
        qs_error_prepend(error, "%s: ", qs_input_label(path));
    return status;
}
