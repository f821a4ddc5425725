/* Tells text with LF or CRLF line ends from other bytes. */
#include "support/text.h"

#include <string.h>

static bool refuse(Diagnostics *diagnostics, const SourceFile *file, size_t at, const char *message)
{
    diagnose_error(diagnostics, (Span){file, at, at}, "%s", message);
    return false;
}

bool text_check(const SourceFile *file, Diagnostics *diagnostics)
{
    uint32_t length;
    const char *text = source_file_text(file, &length);
    size_t first_end = strcspn(text, "\r\n");

    if (strlen(text) < length)
        return refuse(diagnostics, file, strlen(text),
                      "a NUL byte: this file is binary or in UTF-16; save it as UTF-8");
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;
    if (first_end < length && !memchr(text, '\n', length))
        return refuse(diagnostics, file, first_end,
                      "lines end with a carriage return alone; save the file with LF or CRLF");
    return true;
}

uint32_t text_start(const char *text)
{
    return g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
}
