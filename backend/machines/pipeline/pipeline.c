/* From a loop to its frames. */
#include "backend/machines/pipeline/pipeline.h"

#include "backend/machines/loops.h"
#include "backend/machines/words.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"
#include "transforms/steps.h"

int pipeline_processors(const Pipeline *pipeline)
{
    int most = 0;

    for (guint i = 0; i < pipeline->frames->len; i++)
        most = MAX(most, ((const Frame *)pipeline->frames->pdata[i])->processors);
    return most;
}

int pipeline_sectors(const Pipeline *pipeline)
{
    int most = 0;

    for (guint i = 0; i < pipeline->frames->len; i++)
        most = MAX(most, ((const Frame *)pipeline->frames->pdata[i])->sectors);
    return most;
}

Cycles frame_cycles(const Frame *frame)
{
    return (Cycles){frame->interval, frame->length - frame->interval};
}

Cycles pipeline_cycles(const Pipeline *pipeline)
{
    Cycles total = {0};

    for (guint i = 0; i < pipeline->frames->len; i++) {
        Cycles own = frame_cycles(pipeline->frames->pdata[i]);

        total.per_trip += own.per_trip;
        total.constant += own.constant + (i > 0 ? pipeline->hardware.latencies[LATENCY_SWITCH] : 0);
    }
    return total;
}

/* One write instead of two, which would both take a cycle of the sector:
 *
 *     IF (C) THEN; A(I) = X; ELSE; A(I) = Y; END IF    =>    A(I) = MERGE(X, Y, C) */
static void join_branches(Arena *arena, Block block)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind != STMT_IF)
            continue;

        Block then = stmt->branch.then, otherwise = stmt->branch.otherwise;

        join_branches(arena, then);
        join_branches(arena, otherwise);
        if (then.count != 1 || otherwise.count != 1 || then.items[0]->kind != STMT_ASSIGN ||
            otherwise.items[0]->kind != STMT_ASSIGN)
            continue;

        const Expr *target = then.items[0]->assign.target;
        const Expr *operands[] = {then.items[0]->assign.value, otherwise.items[0]->assign.value,
                                  stmt->branch.condition};

        if (same_element(arena, target, otherwise.items[0]->assign.target))
            block.items[i] =
                stmt_assign(arena, stmt, target,
                            expr_intrinsic(arena, INTRINSIC_MERGE, target->type, 3, operands));
    }
}

/* Names what the cycle carries, as the source does. */
static Verdict explain_misfit(const Pipeline *pipeline)
{
    Arena *arena = pipeline->region->arena;
    const GPtrArray *cycle = pipeline->cut.recurrence;
    GPtrArray *names = arena_list(arena);
    int operations = 0;

    for (guint i = 0; i < cycle->len; i++) {
        const Node *node = cycle->pdata[i];

        operations += node->kind == NODE_OPERATION;
        if (node->kind == NODE_WRITE)
            list_include(names, node->expr->symbol->name);
        for (const Operand *input = node->inputs; input < node->inputs + node->count; input++)
            if (input->distance > 0 && input->text && list_has(cycle, input->node))
                list_include(names, input->text->symbol->name);
    }
    return decline(arena, pipeline->loop->span,
                   "the recurrence%s%s needs %s, and the machine has %d. It cannot be cut, since a "
                   "frame runs all its trips before the next starts, but each trip needs the "
                   "results of one before",
                   names->len > 0 ? " on " : "", listed(arena, names),
                   counted(arena, operations, "processor"), pipeline->hardware.processors);
}

static void fold_loop(Pipeline *pipeline, Region *region)
{
    Arena *arena = region->arena;
    Block body = block_copy(arena, pipeline->loop->loop.body, NULL, NULL);
    Stmt *loop = loop_with_body(arena, pipeline->loop, body);

    join_branches(arena, body);
    region_replace(region, pipeline->loop, block_of(arena, loop), NULL);

    Computation *graph = computation_folded(region, loop);

    if (pipeline->hardware.look_ahead > 0)
        pipeline->look_ahead =
            computation_look_ahead(graph, pipeline->hardware.look_ahead, region->strict_fp);
    pipeline->loop = loop;
    pipeline->folded = graph;
}

Pipeline *pipeline_plan(Region *region, Hardware hardware)
{
    Arena *arena = region->arena;
    Pipeline *pipeline = NEW(arena, Pipeline);

    region_simplify(region);
    *pipeline =
        (Pipeline){region, hardware, region_first_loop(region), .frames = arena_list(arena)};
    pipeline->verdict = pipeline->loop ? loop_check_machine(region, pipeline->loop)
                                       : decline(arena, region->source->span, "it makes no trip");
    if (!pipeline->verdict.allowed)
        return pipeline;
    fold_loop(pipeline, region);
    pipeline->cut = graph_cut(region, pipeline->loop, &hardware, pipeline->folded);
    if (!pipeline->cut.graphs)
        pipeline->verdict = explain_misfit(pipeline);
    for (guint i = 0; pipeline->cut.graphs && i < pipeline->cut.graphs->len; i++)
        g_ptr_array_add(pipeline->frames, frame_schedule(&hardware, pipeline->cut.graphs->pdata[i],
                                                         pipeline->cut.sectors));
    return pipeline;
}
