/* The topic `pipeline`: schedule a recurrence on a reconfigurable pipeline.
 *
 *     easy    a chain of two or three operations on a scalar, at the usual latencies
 *     medium  other latencies, operands that are computed first, and distances up to 2
 *     hard    longer, and then with too few processors, and with look-ahead */
#include "backend/course/topics/sketch.h"
#include "backend/course/topics/topics.h"
#include "backend/machines/pipeline/report.h"
#include "transforms/loops.h"

typedef struct {
    const char *statement;
    int cycle, others; /* operations in the recurrence, and outside it */
} Chain;

static Chain draw_chain(const Exercise *exercise)
{
    static const char *const alphabets[] = {"UVWXPQRS", "ABCDEFGH", "PQRSTUVW", "EFGHABCD"};
    static const char *const operators[] = {" + ", " - ", "*", "*"};
    Arena *arena = exercise->arena;
    bool easy = exercise->difficulty == DIFFICULTY_EASY;
    const char *names = alphabets[exercise_draw(exercise, 0, 3)];
    int distance = easy ? 0 : exercise_draw(exercise, 0, 2);
    const char *value = distance > 0 ? arena_printf(arena, "Y(I-%d)", distance) : "Y";
    Chain chain = {.cycle =
                       exercise_draw(exercise, 2, 3) + (exercise->difficulty == DIFFICULTY_HARD)};

    for (int i = 0; i < chain.cycle; i++) {
        const char *operand = arena_printf(arena, "%c(I)", *names++);
        const char *sign = operators[exercise_draw(exercise, 0, 3)];

        if (!easy && (exercise_draw(exercise, 0, 1) || (i == chain.cycle - 1 && !chain.others))) {
            operand = arena_printf(arena, "(%s%s%c(I))", operand,
                                   operators[exercise_draw(exercise, 0, 3)], *names++);
            chain.others++;
        }
        value = i > 0 ? arena_printf(arena, "(%s)", value) : value;
        value = exercise_draw(exercise, 0, 1) ? arena_printf(arena, "%s%s%s", value, sign, operand)
                                              : arena_printf(arena, "%s%s%s", operand, sign, value);
    }
    chain.statement = arena_printf(arena, "%s = %s\n", distance > 0 ? "Y(I)" : "Y", value);
    return chain;
}

static const Pipeline *plan_source(const Exercise *exercise, Hardware hardware)
{
    Arena *arena = exercise->arena;
    const Stmt *loop = block_loops(arena, exercise->unit->body)->pdata[0];

    return pipeline_plan(
        region_new(arena, facts_new(arena, exercise->program), exercise->unit, loop, false),
        hardware);
}

static void ask_schedule(Exercise *exercise, const Pipeline *pipeline)
{
    const Frame *frame = pipeline->frames->pdata[0];
    GString *delays = arena_string(exercise->arena);
    Cycles cycles = pipeline_cycles(pipeline);
    int trips = 10 * exercise_draw(exercise, 2, 20);

    for (guint i = 0; i < frame->graph->nodes->len; i++) {
        const Node *node = frame->graph->nodes->pdata[i];

        for (int j = 0; j < node->count; j++)
            if (node->inputs[j].node->kind == NODE_READ)
                g_string_append_printf(delays, "%s%s %d", delays->len > 0 ? ", " : "",
                                       node->inputs[j].node->expr->symbol->name,
                                       frame_delay(&pipeline->hardware, frame, node, j));
    }
    exercise_ask_number(exercise, "interval", frame->interval,
                        "The least number of cycles between the starts of two trips.");
    exercise_ask(exercise, BLANK_NAMES, "delays", delays->str,
                 "How many cycles each array that is read waits in its buffer, as in `K 0, L 3`.");
    exercise_ask_number(exercise, "total", cycles.per_trip * trips + cycles.constant,
                        "How many cycles %d trips take, until the last write is done.", trips);
    pipeline_describe_frames(pipeline, exercise->key);
}

static void ask_variations(Exercise *exercise, Hardware hardware, Chain chain)
{
    Hardware small = hardware, ahead = hardware;

    small.processors = chain.cycle + exercise_draw(exercise, 0, chain.others - 1);
    ahead.look_ahead = exercise_draw(exercise, 2, 3);

    const Pipeline *cut = plan_source(exercise, small);
    const Frame *shortened = plan_source(exercise, ahead)->frames->pdata[0];

    exercise_ask_number(exercise, "processors", chain.cycle,
                        "The fewest processors that can run the loop, in any number of frames.");
    exercise_ask_number(exercise, "frames", cut->frames->len, "The fewest frames on %d processors.",
                        small.processors);
    exercise_ask_number(exercise, "ahead", shortened->interval,
                        "The interval if the recurrence is brought to the form `a*Y + b` and "
                        "substituted into itself, so that it reaches back %d times as far.",
                        ahead.look_ahead);
    document_paragraph(exercise->key,
                       "The %d operations of the cycle must share a frame, while the rest can "
                       "run first and pass their values through memory. On %d processors that "
                       "makes %u frames.",
                       chain.cycle, small.processors, cut->frames->len);
    document_paragraph(
        exercise->key,
        "After look-ahead the cycle has at most one multiplication and one addition, "
        "and %d times the distance. Rounded up, the interval is %d.",
        ahead.look_ahead, shortened->interval);
}

void pose_pipeline(Exercise *exercise)
{
    Chain chain = draw_chain(exercise);
    Hardware hardware = USUAL_HARDWARE;
    int *latencies = hardware.latencies;

    for (Latency i = LATENCY_READ; i <= LATENCY_MULTIPLY && exercise->difficulty > DIFFICULTY_EASY;
         i++)
        latencies[i] += exercise_draw(exercise, 0, 2);
    exercise_set_source(exercise, loop_around(exercise->arena, "I = 1, N", chain.statement));
    document_paragraph(
        exercise->question,
        "A reconfigurable pipeline has a processor for each operation, with a delay "
        "buffer on each input, and a memory sector for each array. In cycles, a read "
        "takes %d, a write %d, an addition or subtraction %d and a multiplication %d.",
        latencies[LATENCY_READ], latencies[LATENCY_WRITE], latencies[LATENCY_ADD],
        latencies[LATENCY_MULTIPLY]);
    document_code(exercise->question, exercise->source);
    document_paragraph(exercise->question,
                       "A trip's reads issue together, and each operation starts as soon as it has "
                       "its operands. `Y` goes to later trips through the switch, not through "
                       "memory, and its first values are in the buffers at the start.");
    ask_schedule(exercise, plan_source(exercise, hardware));
    if (exercise->difficulty == DIFFICULTY_HARD)
        ask_variations(exercise, hardware, chain);
}
