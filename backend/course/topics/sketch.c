/* Draws and prints random nests. */
#include "backend/course/topics/sketch.h"

#include <string.h>

static const char *const variables[SKETCH_DEPTH] = {"I", "J", "K"};

/* ---- Drawing ---- */

static SketchReference draw_reference(const Exercise *exercise, const Recipe *recipe, char name,
                                      bool target)
{
    SketchReference reference = {name, recipe->depth, {{{0}, 0}}};

    for (int i = 0; i < recipe->depth; i++) {
        bool plain = exercise_draw(exercise, 0, 9) < (target ? 7 : 2);

        reference.subscripts[i].factors[i] = 1;
        reference.subscripts[i].offset =
            plain ? 0 : exercise_draw(exercise, -recipe->reach, recipe->reach);
    }
    return reference;
}

static bool is_read_already(const SketchStatement *statement, const SketchReference *reference)
{
    for (int i = 1; i < statement->count; i++)
        if (statement->references[i].name == reference->name &&
            memcmp(statement->references[i].subscripts, reference->subscripts,
                   sizeof reference->subscripts) == 0)
            return true;
    return false;
}

Sketch sketch_draw(const Exercise *exercise, Recipe recipe)
{
    static const char *const alphabets[] = {"ABCEF", "UVWXY", "XYZWV", "PQRUV"};
    static const char *const operators[] = {" + ", " - ", " + ", "*"};
    const char *names = alphabets[exercise_draw(exercise, 0, G_N_ELEMENTS(alphabets) - 1)];
    Sketch sketch = {
        recipe.depth, recipe.statements, {recipe.range, recipe.range, recipe.range}, {{0}}};

    for (int i = 0; i < sketch.count; i++) {
        SketchStatement *statement = &sketch.statements[i];
        int target =
            recipe.own_targets || i == 0 ? i : exercise_draw(exercise, 0, recipe.arrays - 1);
        int reads = exercise_draw(exercise, 2, recipe.most_reads);

        statement->references[statement->count++] =
            draw_reference(exercise, &recipe, names[target], true);
        while (statement->count <= reads) {
            char name = names[exercise_draw(exercise, 0, recipe.arrays - 1)];
            SketchReference read = draw_reference(exercise, &recipe, name, false);

            if (is_read_already(statement, &read))
                continue;
            statement->operators[statement->count] =
                operators[exercise_draw(exercise, 0, recipe.own_targets ? 2 : 3)];
            statement->references[statement->count++] = read;
        }
    }
    return sketch;
}

void sketch_edit(Sketch *sketch, SketchEditor *edit, const void *data)
{
    for (int i = 0; i < sketch->count; i++)
        for (int j = 0; j < sketch->statements[i].count; j++)
            edit(&sketch->statements[i].references[j], data);
}

SketchReference *sketch_any_reference(const Exercise *exercise, Sketch *sketch)
{
    SketchStatement *statement = &sketch->statements[exercise_draw(exercise, 0, sketch->count - 1)];

    return &statement->references[exercise_draw(exercise, 0, statement->count - 1)];
}

/* ---- Printing ---- */

char sketch_variable(int level)
{
    return *variables[level];
}

static void add_term(GString *text, int factor, const char *name, bool spaced)
{
    if (text->len > 0)
        g_string_append_printf(text, spaced ? " %c " : "%c", factor < 0 ? '-' : '+');
    else if (factor < 0)
        g_string_append_c(text, '-');
    if (abs(factor) != 1 || !*name)
        g_string_append_printf(text, "%d%s", abs(factor), *name && !spaced ? "*" : "");
    g_string_append(text, name);
}

const char *linear_text(Arena *arena, int count, const int *factors, const char *const *names,
                        int constant, bool spaced)
{
    GString *text = arena_string(arena);

    for (int i = 0; i < count; i++)
        if (factors[i] > 0)
            add_term(text, factors[i], names[i], spaced);

    bool constant_first = text->len == 0 && constant > 0;

    if (constant_first)
        add_term(text, constant, "", spaced);
    for (int i = 0; i < count; i++)
        if (factors[i] < 0)
            add_term(text, factors[i], names[i], spaced);
    if (!constant_first && (constant != 0 || text->len == 0))
        add_term(text, constant, "", spaced);
    return text->str;
}

static void add_reference(GString *text, Arena *arena, const Sketch *sketch,
                          const SketchReference *reference, bool sections)
{
    const SketchLoop *inner = &sketch->loops[sketch->depth - 1];

    g_string_append_c(text, reference->name);
    for (int i = 0; i < reference->rank; i++) {
        const SketchSubscript *subscript = &reference->subscripts[i];

        g_string_append_c(text, i == 0 ? '(' : ',');
        if (sections && subscript->factors[sketch->depth - 1])
            g_string_append_printf(text, "%d:%d", inner->first + subscript->offset,
                                   inner->last + subscript->offset);
        else
            g_string_append(text, linear_text(arena, sketch->depth, subscript->factors, variables,
                                              subscript->offset, false));
    }
    g_string_append(text, reference->rank > 0 ? ")" : "");
}

static const char *statement_text(Arena *arena, const Sketch *sketch, int index, bool sections)
{
    const SketchStatement *statement = &sketch->statements[index];
    GString *text = arena_string(arena);

    for (int i = 0; i < statement->count; i++) {
        g_string_append(text, i == 0 ? "" : i == 1 ? " = " : statement->operators[i]);
        add_reference(text, arena, sketch, &statement->references[i], sections);
    }
    return text->str;
}

const char *sketch_body(Arena *arena, const Sketch *sketch, int start, int end, bool sections)
{
    GString *body = arena_string(arena);
    const char *texts[SKETCH_STATEMENTS] = {0};
    int width = 0;

    for (int i = 0; i < sketch->count; i++) {
        texts[i] = statement_text(arena, sketch, i, sections);
        width = MAX(width, (int)strlen(texts[i]));
    }
    for (int i = start; i < end; i++)
        g_string_append_printf(body, "%-*s   ! S%d\n", width, texts[i], i + 1);
    return body->str;
}

const char *loop_around(Arena *arena, const char *control, const char *body)
{
    GString *text = arena_string(arena);

    g_string_printf(text, "DO %s\n", control);
    for (const char *at = body; *at; at++)
        g_string_append_printf(text, "%s%c", at == body || at[-1] == '\n' ? "  " : "", *at);
    return g_string_append(text, "END DO\n")->str;
}

const char *sketch_loops(Arena *arena, const Sketch *sketch, int outermost, int end,
                         const char *body)
{
    while (end-- > outermost) {
        const SketchLoop *loop = &sketch->loops[end];
        const char *step = loop->step == 1 ? "" : arena_printf(arena, ", %d", loop->step);

        body = loop_around(
            arena,
            arena_printf(arena, "%s = %d, %d%s", variables[end], loop->first, loop->last, step),
            body);
    }
    return body;
}

const char *sketch_text(Arena *arena, const Sketch *sketch)
{
    return sketch_loops(arena, sketch, 0, sketch->depth,
                        sketch_body(arena, sketch, 0, sketch->count, false));
}
