/* Running two versions of some statements until they leave different values. */
#include "analysis/difference.h"

#include "analysis/access.h"
#include "analysis/interpreter/interpreter.h"
#include "analysis/liveness.h"

enum { SEEDS = 4, MOST_STEPS = 2000000, SMALL_RUN = 50000 };

/* Less than any wrong order leaves, and more than regrouping a short sum does. */
static const Leeway leeway = {.relative = 1e-5};

static Interpreter *run(Arena *arena, Block block, const Data *data)
{
    Interpreter *interpreter = interpreter_new(arena, memory_new(arena, data));

    interpreter->most_steps = MOST_STEPS;
    interpret_block(interpreter, block);
    return interpreter;
}

static const char *inputs_text(Arena *arena, Block block, const Data *data)
{
    const GPtrArray *read = variables_read(arena, block);
    GString *text = arena_string(arena);

    for (guint i = 0; i < read->len; i++) {
        Cell cell = {.symbol = read->pdata[i]};

        if (cell.symbol->rank == 0 && read_before_written(block, cell.symbol))
            g_string_append_printf(text, "%s%s = %s", text->len > 0 ? ", " : "", cell.symbol->name,
                                   value_text(arena, data_value(data, &cell)));
    }
    return text->str;
}

Difference first_difference(Arena *arena, Block before, Block after, const GPtrArray *results)
{
    static const int sizes[] = {4, 8, 20, 70, 300};
    int64_t steps = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(sizes) * SEEDS && steps < SMALL_RUN; i++) {
        g_autoptr(Arena) scratch = arena_new();
        const Data *data = data_new(scratch, before, sizes[i / SEEDS], (int)i % SEEDS);
        const Interpreter *first = run(scratch, before, data), *second = run(scratch, after, data);
        const char *refusal = first->refusal ? first->refusal : second->refusal;
        const Cell *cell = memory_difference(first->memory, second->memory, results, leeway);

        if (refusal && i == 0)
            return (Difference){.refusal = arena_printf(arena, "%s", refusal)};
        if (cell && !refusal)
            return (Difference){cell_text(arena, cell),
                                value_text(arena, memory_read(first->memory, cell)),
                                value_text(arena, memory_read(second->memory, cell)),
                                inputs_text(arena, before, data), NULL};
        steps = first->steps;
    }
    return (Difference){0};
}
