#include "transforms/verdict.h"

Verdict allow(void)
{
    return (Verdict){.allowed = true};
}

Verdict decline(Arena *arena, Span span, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *reason = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return (Verdict){.span = span, .reason = reason};
}
