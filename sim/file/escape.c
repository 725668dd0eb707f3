#include "file/escape.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "file/text.h"

#define REPLACEMENT "\xef\xbf\xbd"

enum {
    LONGEST_PIECE = 1024
};

void qs_put(qs_output *output, const char *format, ...)
{
    char text[LONGEST_PIECE] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    qs_output_write(output, text, strlen(text));
}

static bool is_break(uint32_t character)
{
    return character == '\t' || character == '\n' || character == '\r';
}

/* XML 1.0 cannot hold most of these at all, and the rest reorder the text around them. */
static bool is_unprintable(uint32_t character)
{
    return (character < ' ' && !is_break(character)) || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
           character == 0xffff;
}

/* Writes the ASCII character `text[at]` as the format needs it. */
typedef void ascii_writer(qs_output *output, const char *text, size_t at);

static void put_escaped(qs_output *output, const char *text, ascii_writer *put_ascii)
{
    for (size_t at = 0; text[at];) {
        uint32_t character = 0;
        size_t length = qs_utf8_decode(text + at, &character);
        if (length == 0 || is_unprintable(character))
            qs_put(output, REPLACEMENT);
        else if (length == 1)
            put_ascii(output, text, at);
        else
            qs_output_write(output, text + at, length);
        at += length > 0 ? length : 1;
    }
}

static void put_csv_ascii(qs_output *output, const char *text, size_t at)
{
    if (text[at] == '"')
        qs_put(output, "\"");
    qs_output_write(output, text + at, 1);
}

void qs_put_csv(qs_output *output, const char *text)
{
    double number = 0;
    char first = text[strspn(text, " ")];
    bool formula = first && strchr("=+-@\t\r\n", first) && !qs_parse_number(text, &number);
    const char *quote = formula || strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    qs_put(output, "%s%s", quote, formula ? "'" : "");
    put_escaped(output, text, put_csv_ascii);
    qs_put(output, "%s", quote);
}

/* An underscore within a word is no emphasis, and is common enough to be worth leaving readable. */
static bool is_markdown(const char *text, size_t at)
{
    if (text[at] == '_')
        return at == 0 || !isalnum((uint8_t)text[at - 1]) || !isalnum((uint8_t)text[at + 1]);
    if (text[at] == ':')
        return text[at + 1] == '/' || isalpha((uint8_t)text[at + 1]); /* a link or an emoji */
    return strchr("\\`*[]|~#!$@", text[at]) != NULL;
}

static void put_markdown_ascii(qs_output *output, const char *text, size_t at)
{
    char letter = text[at];
    if (letter == '<' || letter == '>' || letter == '&')
        qs_put(output, "&%s;", letter == '<' ? "lt" : letter == '>' ? "gt" : "amp");
    else if (is_break((uint8_t)letter))
        qs_put(output, " ");
    else
        qs_put(output, "%s%c", is_markdown(text, at) ? "\\" : "", letter);
}

void qs_put_markdown(qs_output *output, const char *text)
{
    put_escaped(output, text, put_markdown_ascii);
}

static void put_xml_ascii(qs_output *output, const char *text, size_t at)
{
    static const char marks[] = "<>&\"'";
    static const char *const names[] = {"lt", "gt", "amp", "quot", "#39"};
    const char *mark = strchr(marks, text[at]);
    if (mark)
        qs_put(output, "&%s;", names[mark - marks]);
    else if (is_break((uint8_t)text[at])) /* a parser would make spaces of them in an attribute */
        qs_put(output, "&#%d;", text[at]);
    else
        qs_output_write(output, text + at, 1);
}

void qs_put_xml(qs_output *output, const char *text)
{
    put_escaped(output, text, put_xml_ascii);
}

static const char *shell_quote_for(const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@";
    return *word && !word[strspn(word, plain)] ? "" : "'";
}

void qs_put_shell_word(qs_output *output, const char *word)
{
    const char *quote = shell_quote_for(word);
    qs_put(output, "%s", quote);
    for (; *word; word++)
        qs_put(output, *word == '\'' ? "'\\''" : "%c", *word);
    qs_put(output, "%s", quote);
}

static void put_word(qs_output *output, const void *word)
{
    qs_put_shell_word(output, word);
}

char *qs_shell_word(const char *word)
{
    return qs_output_to_text(put_word, word);
}

void qs_put_table_head(qs_output *output, const qs_table_column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        qs_put(output, "| %s ", columns[i].title);
    qs_put(output, "|\n");
    for (size_t i = 0; i < count; i++)
        qs_put(output, columns[i].is_number ? "|--:" : "|---");
    qs_put(output, "|\n");
}

void qs_begin_table_row(qs_output *output, const char *first_cell)
{
    qs_put(output, "| ");
    qs_put_markdown(output, first_cell);
}

void qs_put_table_cell(qs_output *output, const char *markup)
{
    qs_put(output, " | %s", markup);
}

void qs_end_table_row(qs_output *output)
{
    qs_put(output, " |\n");
}
