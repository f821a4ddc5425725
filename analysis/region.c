/* A working copy of one loop of the source. */
#include "analysis/region.h"

#include "analysis/access.h"
#include "analysis/memo.h"
#include "analysis/summary.h"
#include "frontend/build.h"
#include "frontend/walk.h"

Region *region_new(Arena *arena, Facts *facts, Unit *unit, const Stmt *source, bool strict_fp)
{
    Region *region = NEW(arena, Region);
    Stmt *copy = stmt_copy(arena, source, NULL, NULL);

    summarize_callees(facts, unit);
    copy->label = 0;
    *region = (Region){
        .arena = arena,
        .facts = facts,
        .unit = unit,
        .source = source,
        .run = block_of(arena, (Stmt *)source),
        .body = block_of(arena, copy),
        .tests = arena_list(arena),
        .overrun = arena_list(arena),
        .applied = arena_list(arena),
        .strict_fp = strict_fp,
        .graphs = memo_new(arena),
    };
    return region;
}

void region_extend(Region *region, Block run)
{
    Arena *arena = region->arena;

    region->run = run;
    for (int i = 1; i < run.count; i++) {
        const Stmt *stmt = run.items[i];

        if (stmt->kind == STMT_IF)
            region_assume(region, expr_unary(arena, OP_NOT, stmt->branch.condition));
        else if (stmt->kind == STMT_DO)
            block_add(arena, &region->body, stmt_copy(arena, stmt, NULL, NULL));
    }
}

void region_record(Region *region, const Stmt *loop, const char *transform)
{
    Applied *applied = NEW(region->arena, Applied);

    *applied = (Applied){transform, stmt_source(loop), NO_STATEMENTS};
    if (region->keeps_history)
        applied->result = block_copy(region->arena, region->body, NULL, NULL);
    g_ptr_array_add(region->applied, applied);
}

void region_replace(Region *region, const Stmt *loop, Block replacement, const char *transform)
{
    block_replace(region->arena, &region->body, loop, replacement);
    if (transform)
        region_record(region, loop, transform);
}

/* ---- Run-time tests ---- */

/* Whether a test that is evaluated earlier, or the source's own DO statement, rules out zero. */
static bool is_nonzero(const Region *region, const Expr *divisor)
{
    int64_t value = 0;

    if (expr_integer_value(divisor, &value))
        return value != 0;
    divisor = expr_bare(divisor);
    for (guint i = 0; i < region->tests->len; i++) {
        const Expr *test = region->tests->pdata[i];

        if (test->kind == EXPR_BINARY && expr_equal(expr_bare(test->operands[0]), divisor) &&
            expr_integer_value(test->operands[1], &value) &&
            integer_operation(test->op, 0, value, &value) && value == 0)
            return true;
    }
    return region->source->kind == STMT_DO &&
           expr_equal(expr_bare(region->source->loop.step), divisor);
}

static bool is_safe(const Region *region, const Expr *expr, bool address_only)
{
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_SUBSTRING ||
        (expr->kind == EXPR_ELEMENT && !address_only &&
         (expr->symbol->dummy || expr->symbol->part || !element_is_within_bounds(expr))) ||
        (expr_divides(expr) && expr->type.base == TYPE_INTEGER &&
         !is_nonzero(region, expr->operands[1])))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!is_safe(region, expr->operands[i], operand_is_address(expr, i)))
            return false;
    return true;
}

/* Storage does not move, so only the subscripts of what APART compares have to stand still. */
static bool is_constant(const Expr *expr, const GPtrArray *written)
{
    if (!expr_has(expr, EXPR_INTRINSIC) || expr->kind == EXPR_ELEMENT)
        return expr_is_invariant(expr, written);
    for (int i = 0; i < expr->count; i++) {
        const Expr *operand = expr->operands[i];
        bool addresses = operand_is_address(expr, i);

        if (!addresses && !is_constant(operand, written))
            return false;
        for (int j = 0; addresses && j < operand->count; j++)
            if (!expr_is_invariant(operand->operands[j], written))
                return false;
    }
    return expr_is_pure(expr);
}

bool region_can_test(const Region *region, const Expr *test)
{
    g_autoptr(Arena) scratch = arena_new();
    Block loops = region->body;

    while (loops.count > 0 && loops.items[loops.count - 1]->kind == STMT_ASSIGN)
        loops.count--;
    return is_safe(region, test, false) && is_constant(test, variables_written(scratch, loops));
}

void tests_include(GPtrArray *tests, const Expr *test)
{
    test = expr_bare(test);
    if (test->kind == EXPR_BINARY && test->op == OP_AND) {
        tests_include(tests, test->operands[0]);
        tests_include(tests, test->operands[1]);
        return;
    }
    for (guint i = 0; i < tests->len; i++)
        if (expr_equal(tests->pdata[i], test))
            return;
    if (test->kind != EXPR_LOGICAL || !test->logical)
        g_ptr_array_add(tests, (void *)test);
}

const Expr *tests_joined(Arena *arena, const Expr *first, const GPtrArray *tests)
{
    for (guint i = 0; i < tests->len; i++)
        first = expr_binary(arena, OP_AND, first, tests->pdata[i]);
    return first;
}

void region_assume(Region *region, const Expr *test)
{
    tests_include(region->tests, test);
}

/* ---- Checkpoints ---- */

typedef struct {
    Block *place;
    Block contents;
} SavedBlock;

struct Checkpoint {
    Block body;
    GArray *blocks; /* of SavedBlock */
    guint tests, applied, symbols;
};

static bool save_blocks(Stmt *stmt, void *data)
{
    for (int i = 0; stmt_block(stmt, i); i++) {
        SavedBlock saved = {stmt_block(stmt, i), *stmt_block(stmt, i)};

        g_array_append_val(data, saved);
    }
    return true;
}

Checkpoint *region_checkpoint(const Region *region)
{
    Checkpoint *checkpoint = NEW(region->arena, Checkpoint);

    *checkpoint =
        (Checkpoint){region->body, arena_array(region->arena, sizeof(SavedBlock)),
                     region->tests->len, region->applied->len, region->unit->symbols->len};
    block_walk(region->body, save_blocks, checkpoint->blocks);
    return checkpoint;
}

void region_roll_back(Region *region, const Checkpoint *checkpoint)
{
    region->body = checkpoint->body;
    for (guint i = 0; i < checkpoint->blocks->len; i++) {
        const SavedBlock *saved = &g_array_index(checkpoint->blocks, SavedBlock, i);

        *saved->place = saved->contents;
    }
    g_ptr_array_set_size(region->tests, (int)checkpoint->tests);
    g_ptr_array_set_size(region->applied, (int)checkpoint->applied);
    g_ptr_array_set_size(region->unit->symbols, (int)checkpoint->symbols);
}

/* ---- Finding a statement ---- */

GPtrArray *region_ancestors(const Region *region, const Stmt *stmt)
{
    return block_ancestors(region->arena, region->body, stmt);
}

GPtrArray *region_loops_around(const Region *region, const Stmt *stmt)
{
    GPtrArray *loops = region_ancestors(region, stmt);

    for (guint i = loops->len; i-- > 0;)
        if (((const Stmt *)loops->pdata[i])->kind != STMT_DO)
            g_ptr_array_remove_index(loops, i);
    return loops;
}
