/* Tries, from best to worst: sharing out the trips; the same after a transform; a scan; ranks that
 * take turns; the inner loops on their own; and running all of it on every rank. */
#include "backend/mpi/loop.h"

#include "backend/mpi/choose.h"
#include "backend/mpi/subscripts.h"
#include "backend/mpi/value.h"
#include "backend/mpi/window.h"
#include "transforms/loop/transforms.h"
#include "transforms/nest/shape.h"

static bool is_complete(const Nest *nest)
{
    return nest && nest->uncovered == 0;
}

static void run_nest(Spmd *spmd, Nest *nest, Block *out)
{
    find_windows(spmd, nest, block_of(spmd->arena, (Stmt *)nest->root),
                 nest->home ? dependences_of(spmd->region, nest->root, DEPS_ARRAYS) : NULL);
    emit_nest(spmd, nest, out);
}

/* What is only tried leaves no variables behind. */
static bool runs_well(Spmd *spmd, const Stmt *loop, bool even_in_turn)
{
    guint symbols = spmd->unit->symbols->len;
    bool well = nest_can_hold(spmd, loop).allowed &&
                (is_complete(parallel_nest(spmd, loop)) || is_complete(scanned_nest(spmd, loop)) ||
                 (even_in_turn && is_complete(nest_in_turn(spmd, loop))));

    g_ptr_array_set_size(spmd->unit->symbols, (int)symbols);
    return well;
}

static bool some_loop_runs_well(Spmd *spmd, Block block, bool even_in_turn)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_DO && block_has_mapped(stmt->loop.body) &&
            runs_well(spmd, stmt, even_in_turn))
            return true;
        for (int k = 0; stmt_block(stmt, k) && (even_in_turn || stmt->kind != STMT_DO); k++)
            if (some_loop_runs_well(spmd, *stmt_block(stmt, k), even_in_turn))
                return true;
    }
    return false;
}

/* Whether the loop's variable is in a distributed subscript. Else no cure of it can help. */
static bool moves_across_ranks(Spmd *spmd, const Stmt *loop)
{
    const GArray *accesses = accesses_of(spmd->arena, loop->loop.body);
    const GPtrArray *changing = variables_written(spmd->arena, loop->loop.body);

    for (guint i = 0; i < accesses->len; i++) {
        const Expr *expr = g_array_index(accesses, Access, i).expr;

        for (int d = 0; expr && expr_is_mapped(expr) && d < expr->count; d++)
            if (is_spread(spmd, expr->symbol, d) &&
                (expr_mentions(expr->operands[d], loop->loop.variable) ||
                 (loop_is_innermost(loop) && !expr_is_invariant(expr->operands[d], changing))))
                return true;
    }
    return false;
}

static const struct {
    Verdict (*check)(const Region *region, const Stmt *loop);
    Rewrite *apply;
} cures[] = {
    {induction_check, induction_apply},
    {carry_check, carry_apply},
    {distribute_check, distribute_apply},
};

/* What the first transform that helps makes of the loop; no statements if none does. */
static Block cured(Spmd *spmd, const Stmt *loop)
{
    Region *region = spmd->region;
    guint tests = region->tests->len;

    for (size_t i = 0; i < G_N_ELEMENTS(cures); i++) {
        if (!cures[i].check(region, loop).allowed)
            continue;

        const Checkpoint *checkpoint = region_checkpoint(region);
        const Stmt *enclosure = region_enclose(region, (Stmt *)loop);

        cures[i].apply(region, (Stmt *)loop);
        if (region->tests->len == tests && some_loop_runs_well(spmd, enclosure->branch.then, false))
            return enclosure->branch.then;
        region_roll_back(region, checkpoint);
    }
    return NO_STATEMENTS;
}

/* False, having changed nothing, unless its subscripts can be made plainer. Where that rests on a
 * test, it adds an IF, and `*out` becomes the ELSE block, which is still to get the loop as it is.
 */
static bool translate_clarified(Spmd *spmd, const Stmt *loop, Translator *translate, Block **out)
{
    Region *region = spmd->region;
    guint tests = region->tests->len;
    const Checkpoint *checkpoint = region_checkpoint(region);
    const Stmt *enclosure = region_enclose(region, (Stmt *)loop);
    const Expr *holds = expr_logical(spmd->arena, true);
    Block clarified = NO_STATEMENTS;

    if (!clarify_subscripts(spmd, enclosure)) {
        region_roll_back(region, checkpoint);
        return false;
    }
    spmd->clarified = true;
    translate(spmd, enclosure->branch.then, region->tests->len == tests ? *out : &clarified);
    spmd->clarified = false;
    if (region->tests->len == tests)
        return true;
    for (guint i = tests; i < region->tests->len; i++)
        holds = expr_binary(spmd->arena, OP_AND, holds, region->tests->pdata[i]);

    GPtrArray *symbols = arena_list(spmd->arena);

    list_include_all(symbols, spmd->unit->symbols);
    region_roll_back(region, checkpoint);
    list_include_all(spmd->unit->symbols, symbols);
    add_if(spmd, *out, with_elements_fetched(spmd, holds), clarified, NO_STATEMENTS);
    *out = &(*out)->items[(*out)->count - 1]->branch.otherwise;
    return false;
}

bool translate_loop(Spmd *spmd, const Stmt *loop, Translator *translate, Block *out)
{
    Verdict verdict = nest_can_hold(spmd, loop);

    if (!verdict.allowed) {
        if (moves_across_ranks(spmd, loop))
            add_note(spmd, SHARING_EVERYWHERE, "every rank goes through its trips together")
                ->obstacle = verdict.reason;
        return false;
    }

    Block *first = out;

    if (!spmd->clarified && moves_across_ranks(spmd, loop) &&
        has_vague_subscripts(spmd, block_of(spmd->arena, (Stmt *)loop)) &&
        translate_clarified(spmd, loop, translate, &out))
        return true;

    Nest *parallel = parallel_nest(spmd, loop), *nest = parallel;

    if (!is_complete(nest))
        nest = scanned_nest(spmd, loop);
    if (!is_complete(nest) && moves_across_ranks(spmd, loop)) {
        Block better = cured(spmd, loop);

        if (better.count > 0) {
            translate(spmd, better, out);
            return true;
        }
    }
    if (!is_complete(nest))
        nest = nest_in_turn(spmd, loop);
    if (!is_complete(nest) && out == first &&
        (parallel->count == 0 || parallel->cuts[0].loop != loop) &&
        some_loop_runs_well(spmd, loop->loop.body, true))
        return false;
    if (!is_complete(nest) && (parallel->count > 0 || !nest))
        nest = parallel->count > 0 ? parallel : replicated_nest(spmd, loop, parallel->obstacle);
    run_nest(spmd, nest, out);
    return true;
}
