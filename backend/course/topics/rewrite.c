/* Marks a rewritten loop in three ways. It is run beside the original; its innermost loops are
 * analysed; and its steps are counted, since a vector loop of one trip within a serial one would
 * pass the other two. */
#include "backend/course/topics/rewrite.h"

#include "analysis/interpreter/interpreter.h"
#include "backend/course/exercise/mark.h"
#include "frontend/parse.h"
#include "transforms/loop/statements.h"
#include "transforms/loops.h"

typedef struct {
    Marking *marking;
    Arena *arena;
    const Unit *original;
    Program *program;
    Unit *answer;
    int depth;
} Trial;

/* With fractions, so that a temporary which is an INTEGER by its first letter shows. */
static const Data *trial_data(const Trial *trial, int size, int seed)
{
    Data *data = data_new(trial->arena, trial->original->body, size, seed);

    data_use_fractions(data);
    return data;
}

static Interpreter *run_unit(const Trial *trial, const Unit *unit, const Data *data,
                             bool with_events)
{
    Interpreter *run = interpreter_new(trial->arena, memory_new(trial->arena, data));

    run->events = with_events ? arena_array(trial->arena, sizeof(Event)) : NULL;
    if (interpret_block(run, unit->body))
        return run;
    mark(trial->marking, MARK_WRONG, run->refusal_span, "%s", run->refusal);
    return NULL;
}

static bool mark_results(const Trial *trial)
{
    static const int sizes[] = {SMALLEST_SIZE, 5, 8, 11};
    Arena *arena = trial->arena;

    for (int i = 0; i < (int)G_N_ELEMENTS(sizes); i++) {
        const Data *data = trial_data(trial, sizes[i], i);
        const Interpreter *wanted = run_unit(trial, trial->original, data, false);
        const Interpreter *given = run_unit(trial, trial->answer, data, false);
        const Cell *cell =
            given ? memory_difference(wanted->memory, given->memory, trial->original->symbols,
                                      (Leeway){.relative = 1e-5})
                  : NULL;

        if (cell)
            mark(trial->marking, MARK_WRONG, (Span){0},
                 "with `N = %d`, the original leaves %s in `%s`, and your version %s", sizes[i],
                 value_text(arena, memory_read(wanted->memory, cell)), cell_text(arena, cell),
                 value_text(arena, memory_read(given->memory, cell)));
        if (cell || !given)
            return false;
    }
    mark(trial->marking, MARK_RIGHT, (Span){0},
         "it gives the original's results on %zu sets of data", G_N_ELEMENTS(sizes));
    return true;
}

static bool mark_loop(const Trial *trial, Facts *facts, const Stmt *loop)
{
    const Region *region = region_new(trial->arena, facts, trial->answer, loop, false);
    Verdict plain = loop_check_plain(region, region->body.items[0]);

    if (!plain.allowed) {
        mark(trial->marking, MARK_WRONG, loop->span, "this is no vector loop: %s", plain.reason);
        return false;
    }

    const GArray *edges = statement_edges(region, region->body.items[0]);

    for (guint i = 0; i < edges->len; i++) {
        const StatementEdge *edge = &g_array_index(edges, StatementEdge, i);

        if (edge_runs_backward(edge)) {
            mark(trial->marking, MARK_WRONG, edge->dep->sink->stmt->span,
                 "%s %s backward, from line %d", dep_describe(trial->arena, edge->dep),
                 edge->dep->exact ? "runs" : "may run", span_line(edge->dep->source->stmt->span));
            return false;
        }
    }
    return true;
}

/* The stores that a vector machine would make one after another. */
static int vector_steps(const Trial *trial, int size)
{
    const Interpreter *run = run_unit(trial, trial->answer, trial_data(trial, size, 0), true);
    int steps = 0;

    for (guint i = 0; run && i < run->events->len; i++) {
        const Event *event = &g_array_index(run->events, Event, i);

        steps += event->write && (!event->iteration || event->iteration->trip == 0 ||
                                  !loop_is_innermost(event->iteration->loop));
    }
    return steps;
}

static void mark_loops(const Trial *trial, bool runs)
{
    const GPtrArray *loops = block_loops(trial->arena, trial->answer->body);
    Facts *facts = facts_new(trial->arena, trial->program);
    bool forward = true;

    for (guint i = 0; i < loops->len; i++)
        forward &= !loop_is_innermost(loops->pdata[i]) || mark_loop(trial, facts, loops->pdata[i]);
    if (!forward || !runs)
        return;

    /* Doubling N should leave a loop's steps alone, and double a nest's; IFs make some noise. */
    int size = trial->depth == 1 ? 32 : 10, steps = vector_steps(trial, size),
        more = vector_steps(trial, 2 * size);

    if (more > (trial->depth == 1 ? steps + size / 4 : 3 * steps))
        mark(trial->marking, MARK_WRONG, (Span){0},
             "the work is not done by vector loops: it takes %d steps for `N = %d`, and %d for `N "
             "= %d`",
             steps, size, more, 2 * size);
    else
        mark(trial->marking, MARK_RIGHT, (Span){0},
             "in every innermost loop, all dependences run forward");
}

static void mark_rewrite(Marking *marking, const void *depth)
{
    Trial trial = {
        marking, marking->arena,        marking->exercise->unit, program_new(marking->arena),
        NULL,    GPOINTER_TO_INT(depth)};
    uint32_t length;
    const char *text = source_file_text(marking->file, &length),
               *path = span_path((Span){marking->file, 0, 0});

    if (!parse_source(trial.arena, marking->diagnostics, &(Dialect){.form = FORM_FRAGMENT}, path,
                      text, length, trial.program))
        return;
    trial.answer = trial.program->units->len > 0 ? trial.program->units->pdata[0] : NULL;
    if (trial.answer && trial.answer->body.count > 0)
        mark_loops(&trial, mark_results(&trial));
    else
        mark(marking, MARK_MISSING, (Span){0}, "the statements");
}

void ask_for_vector_loops(Exercise *exercise, int depth, const char *solution)
{
    exercise->open =
        (OpenAnswer){exercise->source, solution, mark_rewrite, GINT_TO_POINTER(depth), true};
}
