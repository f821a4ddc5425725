/* Lines of free form: labels, continuations and comments. */
#include "frontend/print/text.h"

#include <string.h>

enum { LINE_LENGTH = 100, DEEPEST_INDENT = 48 };

void print_labelled(Printer *printer, int label, const char *text)
{
    int indent = MIN(printer->indent, DEEPEST_INDENT);
    const char *lead = label ? arena_printf(printer->arena, "%d ", label) : "";

    g_string_append_printf(printer->out, "%-*s", indent, lead);

    /* With an ampersand on both sides, a line may break anywhere, even within a string. */
    for (int room = LINE_LENGTH - indent; strnlen(text, room + 1) > (size_t)room;) {
        const char *blank = g_strrstr_len(text, room - 1, " ");
        int length = blank && blank - text > room / 2 ? (int)(blank - text) + 1 : room - 1;

        g_string_append_printf(printer->out, "%.*s&\n%*s&", length, text, indent + INDENT, "");
        text += length;
        room = LINE_LENGTH - indent - INDENT - 1;
    }
    g_string_append_printf(printer->out, "%s\n", text);
}

void print_line(Printer *printer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_labelled(printer, 0, arena_vprintf(printer->arena, format, arguments));
    va_end(arguments);
}

void print_comments(Printer *printer, const char *comments)
{
    g_auto(GStrv) lines = g_strsplit(comments ? comments : "", "\n", -1);

    for (int i = 0; lines[i]; i++)
        if (*g_strstrip(lines[i]))
            g_string_append_printf(printer->out, "%*s! %s\n", printer->indent, "", lines[i]);
}
