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

Verdict blame_dependence(const Dependence *dependence, Verdict refusal)
{
    refusal.blame = (Blame){dependence->sink->variable, dependence, NULL};
    return refusal;
}

Verdict blame_variable(const Symbol *variable, Verdict refusal)
{
    refusal.blame = (Blame){.variable = variable};
    return refusal;
}
