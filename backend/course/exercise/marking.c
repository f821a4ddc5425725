/* Has an answer file marked, and reports the marks in the order of its lines. */
#include "backend/course/exercise/marking.h"

#include "backend/course/exercise/blank.h"
#include "support/text.h"

/* Those with no line come last. */
static int by_line(const void *a, const void *b)
{
    guint first = ((const Mark *)a)->line - 1, second = ((const Mark *)b)->line - 1;

    return (first > second) - (first < second);
}

static Document *report(const Marking *marking, bool *all_right)
{
    static const char *const verdicts[] = {"Right", "Wrong", "Missing"};
    Document *document = document_new(marking->arena);
    guint right = 0;

    document_heading(document, "Marks: %s", exercise_title(marking->exercise));
    g_array_sort(marking->marks, by_line);
    for (guint i = 0; i < marking->marks->len; i++) {
        const Mark *made = &g_array_index(marking->marks, Mark, i);
        const char *place = made->line ? arena_printf(marking->arena, ", line %d", made->line) : "";

        document_item(document, "%s%s: %s.", verdicts[made->kind], place, made->text);
        right += made->kind == MARK_RIGHT;
    }
    document_paragraph(document, "%u of %u right.", right, marking->marks->len);
    *all_right = right == marking->marks->len;
    return document;
}

Document *exercise_mark(const Exercise *exercise, const SourceFile *file, Diagnostics *diagnostics,
                        bool *all_right)
{
    Arena *arena = exercise->arena;
    Marking marking = {exercise, arena, file, .diagnostics = diagnostics,
                       .marks = arena_array(arena, sizeof(Mark))};

    if (!text_check(file, diagnostics))
        return NULL;
    if (!exercise->open.is_fortran) {
        marking.lines = phrases_of(arena, file);
        mark_blanks(&marking);
    }
    if (exercise->open.mark)
        exercise->open.mark(&marking, exercise->open.data);
    return diagnostics->errors > 0 ? NULL : report(&marking, all_right);
}
