/* Runs a block and keeps what each statement computed. */
#include "backend/course/trace/recording.h"

/* A trace is for reading, and this keeps it within some tens of megabytes. */
enum { MOST_STEPS = 50000 };

const Expr *stmt_outcome(const Stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN  ? stmt->assign.value
           : stmt->kind == STMT_IF    ? stmt->branch.condition
           : stmt->kind == STMT_WHILE ? stmt->repeat.condition
                                      : NULL;
}

bool is_made_up(const Symbol *symbol)
{
    return !symbol->span.file;
}

static void note_value(const Interpreter *run, const Expr *expr, Constant value)
{
    Recording *recording = run->context;
    Execution *execution = g_hash_table_lookup(recording->by_step, GSIZE_TO_POINTER(run->steps));
    Computed computed = {expr, value};

    if (!stmt_outcome(run->stmt))
        return;
    if (!execution) {
        execution = NEW(run->arena, Execution);
        *execution =
            (Execution){run->stmt, run->iteration, arena_array(run->arena, sizeof(Computed)), {0}};
        g_hash_table_insert(recording->by_step, GSIZE_TO_POINTER(run->steps), execution);
        g_ptr_array_add(recording->executions, execution);
    }
    g_array_append_val(execution->computed, computed);
}

Recording *record_run(Arena *arena, const Data *data, Block block, const GPtrArray *vector_loops)
{
    Recording *recording = NEW(arena, Recording);
    Interpreter *run = interpreter_new(arena, memory_new(arena, data));

    *recording = (Recording){run, arena_list(arena), arena_map(arena)};
    run->computed = note_value;
    run->context = recording;
    run->events = arena_array(arena, sizeof(Event));
    run->vector_loops = vector_loops;
    run->run_vector_loop = interpret_as_vector;
    run->most_steps = MOST_STEPS;
    interpret_block(run, block);
    for (guint i = 0; i < run->events->len; i++) {
        const Event *event = &g_array_index(run->events, Event, i);

        if (event->write)
            ((Execution *)g_hash_table_lookup(recording->by_step, GSIZE_TO_POINTER(event->step)))
                ->target = event->cell;
    }
    return recording;
}

const Constant *execution_value(const Execution *execution, const Expr *expr)
{
    for (guint i = 0; i < execution->computed->len; i++)
        if (g_array_index(execution->computed, Computed, i).expr == expr)
            return &g_array_index(execution->computed, Computed, i).value;
    return NULL;
}
