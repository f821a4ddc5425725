/* Analyses a sketch, and names its references as an exercise does. */
#include "backend/course/topics/subject.h"

#include <string.h>

Subject *subject_of(Exercise *exercise, const Sketch *sketch, bool with_input)
{
    Arena *arena = exercise->arena;
    Subject *subject = NEW(arena, Subject);

    exercise_set_source(exercise, sketch_text(arena, sketch));
    *subject = (Subject){arena,
                         arena_copy(arena, sketch, sizeof *sketch),
                         {exercise->unit->body.items[0]},
                         with_input,
                         arena_list(arena),
                         true};
    for (int i = 1; i < sketch->depth; i++)
        subject->loops[i] = subject->loops[i - 1]->loop.body.items[0];

    const Region *region = region_new(arena, facts_new(arena, exercise->program), exercise->unit,
                                      exercise->unit->body.items[0], false);
    const GPtrArray *all = listing_of(region, region->body.items[0], AS_WRITTEN)->dependences;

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
    const char *text =
        distances_text(arena, &(Dependence){.depth = depth, .levels = levels}, false);

    return depth == 1 ? arena_strndup(arena, text + 1, strlen(text) - 2) : text;
}
