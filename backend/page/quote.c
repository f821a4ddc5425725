/* Users' text within HTML, SVG and DOT. */
#include "backend/page/quote.h"

static void append_printable(GString *out, const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes, -1);

    for (const char *at = text; *at; at++) {
        if (g_ascii_iscntrl(*at) && *at != '\t' && *at != '\n')
            g_string_append(out, "\uFFFD");
        else
            g_string_append_c(out, *at);
    }
}

const char *printable_text(Arena *arena, const char *text)
{
    GString *out = arena_string(arena);

    append_printable(out, text);
    return out->str;
}

const char *markup_escaped(Arena *arena, const char *text)
{
    return arena_own(arena, g_markup_escape_text(printable_text(arena, text), -1), g_free);
}

void markup_printf(GString *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    append_printable(out, markup);
}

const char *dot_quoted(Arena *arena, const char *text)
{
    GString *inner = arena_string(arena);

    append_printable(inner, text);
    g_string_replace(inner, "\\", "\\\\", 0);
    g_string_replace(inner, "\"", "\\\"", 0);
    g_string_replace(inner, "\n", "\\n", 0);
    g_string_replace(inner, "&", "&amp;", 0); /* Graphviz reads entities in any label */
    return arena_printf(arena, "\"%s\"", inner->str);
}
