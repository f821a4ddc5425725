/* Gives one mark. */
#include "backend/course/exercise/mark.h"

void mark(Marking *marking, MarkKind kind, Span span, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    Mark made = {kind, span_line(span), arena_vprintf(marking->arena, format, arguments)};
    va_end(arguments);
    g_array_append_val(marking->marks, made);
}
