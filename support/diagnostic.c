/* Formats errors and warnings, each with its line of source and a caret. */
#include "support/diagnostic.h"

enum { ERRORS_SHOWN = 50, WARNINGS_SHOWN = 200, QUOTE_MARGIN = 100 };

Diagnostics *diagnostics_new(Arena *arena)
{
    Diagnostics *diagnostics = NEW(arena, Diagnostics);

    diagnostics->text = arena_string(arena);
    return diagnostics;
}

static bool continues_utf8(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

void diagnostic_quote(GString *out, Span span)
{
    if (!span.file)
        return;
    uint32_t length;
    const char *text = source_file_text(span.file, &length);
    Span line = span_whole_line(span);

    if (span.start > line.start + QUOTE_MARGIN)
        line.start = span.start - QUOTE_MARGIN;
    line.end = MIN(line.end, span.start + QUOTE_MARGIN);

    /* Control characters would be orders to a terminal. */
    for (uint32_t i = line.start; i < line.end; i++)
        g_string_append_c(out, g_ascii_iscntrl(text[i]) && text[i] != '\t' ? '?' : text[i]);
    g_string_append_c(out, '\n');
    for (uint32_t i = line.start; i < span.start; i++)
        if (!continues_utf8(text[i]))
            g_string_append_c(out, text[i] == '\t' ? '\t' : ' ');
    g_string_append_c(out, '^');
    for (uint32_t i = span.start + 1; i < MIN(span.end, line.end); i++)
        if (!continues_utf8(text[i]))
            g_string_append_c(out, '~');
    g_string_append_c(out, '\n');
}

G_GNUC_PRINTF(4, 0)
static void report(GString *out, Span span, const char *severity, const char *format,
                   va_list arguments)
{
    if (span.file)
        g_string_append_printf(out, "%s:%d:%d: ", span_path(span), span_line(span),
                               span_column(span));
    else
        g_string_append(out, "doall: ");
    g_string_append_printf(out, "%s: ", severity);
    g_string_append_vprintf(out, format, arguments);
    g_string_append_c(out, '\n');
    diagnostic_quote(out, span);
}

void diagnose_error(Diagnostics *diagnostics, Span span, const char *format, ...)
{
    va_list arguments;

    diagnostics->errors++;
    va_start(arguments, format);
    if (diagnostics->errors <= ERRORS_SHOWN)
        report(diagnostics->text, span, "error", format, arguments);
    else if (diagnostics->errors == ERRORS_SHOWN + 1)
        g_string_append(diagnostics->text, "doall: further errors are not shown\n");
    va_end(arguments);
}

void diagnose_warning(Diagnostics *diagnostics, Span span, const char *format, ...)
{
    va_list arguments;

    if (diagnostics->quiet)
        return;
    diagnostics->warnings++;
    va_start(arguments, format);
    if (diagnostics->warnings <= WARNINGS_SHOWN)
        report(diagnostics->text, span, "warning", format, arguments);
    else if (diagnostics->warnings == WARNINGS_SHOWN + 1)
        g_string_append(diagnostics->text, "doall: further warnings are not shown\n");
    va_end(arguments);
}

bool diagnostics_are_full(const Diagnostics *diagnostics)
{
    return diagnostics->errors > ERRORS_SHOWN;
}
