/* What all exercises share: the sheet, the key and the answer file. */
#include "backend/course/exercise/exercise.h"

#include "frontend/parse.h"

#include <inttypes.h>
#include <string.h>

const char *difficulty_name(Difficulty difficulty)
{
    return (const char *[]){"easy", "medium", "hard"}[difficulty];
}

/* ---- Posing ---- */

Exercise *exercise_new(Arena *arena, const Topic *topic, Difficulty difficulty, int seed)
{
    Exercise *exercise = NEW(arena, Exercise);
    guint32 seeds[] = {g_str_hash(topic->name), difficulty, seed};

    *exercise = (Exercise){
        .arena = arena,
        .topic = topic,
        .difficulty = difficulty,
        .seed = seed,
        .random = arena_own(arena, g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds)),
                            (GDestroyNotify)g_rand_free),
        .question = document_new(arena),
        .key = document_new(arena),
        .blanks = arena_list(arena),
    };
    topic->pose(exercise);
    return exercise;
}

int exercise_draw(const Exercise *exercise, int low, int high)
{
    return g_rand_int_range(exercise->random, low, high + 1);
}

void exercise_shuffle(const Exercise *exercise, GPtrArray *items)
{
    for (int last = (int)items->len - 1; last > 0; last--) {
        int chosen = exercise_draw(exercise, 0, last);
        void *item = items->pdata[chosen];

        items->pdata[chosen] = items->pdata[last];
        items->pdata[last] = item;
    }
}

void exercise_set_source(Exercise *exercise, const char *fragment)
{
    Diagnostics *diagnostics = diagnostics_new(exercise->arena);

    exercise->source = fragment;
    exercise->program = program_new(exercise->arena);
    if (!parse_source(exercise->arena, diagnostics, &(Dialect){0}, "exercise.loop", fragment,
                      strlen(fragment), exercise->program))
        g_error("%s", diagnostics->text->str);
    exercise->unit = exercise->program->units->pdata[0];
}

static Blank *add_blank(Exercise *exercise, BlankKind kind, const char *label, const char *solution,
                        const char *prompt)
{
    Blank *blank = NEW(exercise->arena, Blank);

    *blank = (Blank){kind, label, prompt, arena_list(exercise->arena)};
    g_ptr_array_add(blank->solutions, (void *)solution);
    g_ptr_array_add(exercise->blanks, blank);
    return blank;
}

Blank *exercise_ask(Exercise *exercise, BlankKind kind, const char *label, const char *solution,
                    const char *prompt, ...)
{
    va_list arguments;

    va_start(arguments, prompt);
    prompt = arena_vprintf(exercise->arena, prompt, arguments);
    va_end(arguments);
    return add_blank(exercise, kind, label, solution, prompt);
}

Blank *exercise_ask_number(Exercise *exercise, const char *label, int64_t solution,
                           const char *prompt, ...)
{
    va_list arguments;

    va_start(arguments, prompt);
    prompt = arena_vprintf(exercise->arena, prompt, arguments);
    va_end(arguments);
    return add_blank(exercise, BLANK_NUMBERS, label,
                     arena_printf(exercise->arena, "%" PRId64, solution), prompt);
}

/* ---- Printing ---- */

const char *exercise_title(const Exercise *exercise)
{
    return arena_printf(exercise->arena, "%s (%s, seed %d)", exercise->topic->title,
                        difficulty_name(exercise->difficulty), exercise->seed);
}

const char *exercise_answers(const Exercise *exercise, bool filled)
{
    GString *text = arena_string(exercise->arena);

    if (exercise->open.mark)
        g_string_append(text, filled ? exercise->open.solution : exercise->open.template);
    for (guint i = 0; i < exercise->blanks->len; i++) {
        const Blank *blank = exercise->blanks->pdata[i];

        g_string_append_printf(text, "%s:%s%s\n", blank->label, filled ? " " : "",
                               filled ? (const char *)blank->solutions->pdata[0] : "");
    }
    return text->str;
}

static Document *question_under(const Exercise *exercise, const char *heading)
{
    Document *document = document_new(exercise->arena);

    document_heading(document, "%s: %s", heading, exercise_title(exercise));
    document_append(document, exercise->question);
    for (guint i = 0; i < exercise->blanks->len; i++) {
        const Blank *blank = exercise->blanks->pdata[i];

        document_item(document, "(%c) `%s`: %s", 'a' + i, blank->label, blank->prompt);
    }
    return document;
}

Document *exercise_sheet(const Exercise *exercise)
{
    Document *sheet = question_under(exercise, "Exercise");

    document_heading(sheet, "Your answer");
    if (exercise->open.is_fortran) {
        document_paragraph(sheet, "Write your statements in a file, as above, with no END.");
    } else {
        document_paragraph(sheet, "Write it in a file like this one, which `--template` prints.");
        document_code(sheet, exercise_answers(exercise, false));
    }
    document_paragraph(sheet, "To have it marked:");
    document_code(sheet,
                  arena_printf(exercise->arena,
                               "doall exercise --topic %s --difficulty %s --seed %d --mark FILE",
                               exercise->topic->name, difficulty_name(exercise->difficulty),
                               exercise->seed));
    return sheet;
}

Document *exercise_key(const Exercise *exercise)
{
    Document *key = question_under(exercise, "Key");

    document_heading(key, "Working");
    document_append(key, exercise->key);
    document_heading(key, "Answer");
    document_code(key, exercise_answers(exercise, true));
    return key;
}
