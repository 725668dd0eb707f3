#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_from(qs_error *error, size_t offset, const char *format, va_list arguments)
{
    (void)vsnprintf(error->message + offset, sizeof error->message - offset, format, arguments);
}

void qs_error_set(qs_error *error, const char *format, ...)
{
    if (!error)
        return;
    error->body = 0;
    va_list arguments;
    va_start(arguments, format);
    write_from(error, 0, format, arguments);
    va_end(arguments);
}

void qs_error_append(qs_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    write_from(error, strlen(error->message), format, arguments);
    va_end(arguments);
}

void qs_error_prepend(qs_error *error, const char *format, ...)
{
    if (!error)
        return;
    qs_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    write_from(error, 0, format, arguments);
    va_end(arguments);
    qs_error_append(error, "%s", cause.message);
}
