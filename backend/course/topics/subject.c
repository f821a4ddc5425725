/* Analyses a sketch, and names its references as an exercise does. */
#include "backend/course/topics/subject.h"

#include "backend/report/listing.h"

#include <inttypes.h>

Subject *subject_of(Exercise *exercise, const Sketch *sketch, bool with_input)
{
    Arena *arena = exercise->arena;
    Subject *subject = NEW(arena, Subject);
    bool over_budget;

    exercise_set_source(exercise, sketch_text(arena, sketch));
    *subject = (Subject){arena,
                         arena_copy(arena, sketch, sizeof *sketch),
                         {exercise->unit->body.items[0]},
                         with_input,
                         arena_list(arena),
                         true};
    for (int i = 1; i < sketch->depth; i++)
        subject->loops[i] = subject->loops[i - 1]->loop.body.items[0];

    const Plan unplanned = {.facts = facts_new(arena, exercise->program)};
    const GPtrArray *all =
        listed_dependences(arena, &unplanned, exercise->unit, subject->loops[0], &over_budget);

    for (guint i = 0; i < all->len; i++) {
        Dependence *dep = all->pdata[i];

        if (with_input || dep->kind != DEP_INPUT) {
            g_ptr_array_add(subject->dependences, dep);
            subject->exact &= dep->exact;
        }
    }
    return subject;
}

int subject_statement(const Subject *subject, const Access *access)
{
    return span_line(access->stmt->span) - subject->sketch->depth;
}

const char *subject_site(const Subject *subject, const Access *access)
{
    return arena_printf(subject->arena, "S%d %s", subject_statement(subject, access),
                        access_text(subject->arena, access));
}

int subject_kinds(const Subject *subject)
{
    unsigned kinds = 0;

    for (guint i = 0; i < subject->dependences->len; i++)
        kinds |= 1U << ((const Dependence *)subject->dependences->pdata[i])->kind;
    return __builtin_popcount(kinds);
}

bool same_reference(const Access *a, const Access *b)
{
    return a->expr->span.start == b->expr->span.start;
}

const char *distance_text(Arena *arena, const DepLevel *levels, int depth)
{
    GString *text = arena_string(arena);

    for (int i = 0; i < depth; i++) {
        g_string_append(text, i > 0 ? ", " : "");
        if (levels[i].constant)
            g_string_append_printf(text, "%" PRId64, levels[i].distance);
        else
            g_string_append_c(text, '?');
    }
    return depth == 1 ? text->str : arena_printf(arena, "(%s)", text->str);
}

const char *direction_text(Arena *arena, const DepLevel *levels, int depth)
{
    GString *text = arena_string(arena);

    for (int i = 0; i < depth; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "(",
                               direction_sign(levels[i].direction));
    return g_string_append_c(text, ')')->str;
}
