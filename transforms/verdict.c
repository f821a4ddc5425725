#include "transforms/verdict.h"

#include "frontend/part.h"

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

/* A region works on views of the source's variables. */
static const Symbol *viewed(const Symbol *variable)
{
    while (variable->part && variable->part->kind == PART_VIEW)
        variable = variable->part->of;
    return variable;
}

Verdict blame_dependence(const Dependence *dependence, Verdict refusal)
{
    refusal.blame = (Blame){viewed(dependence->sink->variable), dependence, NULL};
    return refusal;
}

Verdict blame_variable(const Symbol *variable, Verdict refusal)
{
    refusal.blame = (Blame){.variable = viewed(variable)};
    return refusal;
}
