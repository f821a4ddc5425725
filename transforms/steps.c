/* Running the catalog's transforms one after another. */
#include "transforms/steps.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

Step step_of(const Transform *transform)
{
    return (Step){transform, !transform->check, transform->usual};
}

static bool is_do_loop(const Stmt *stmt)
{
    return stmt->kind == STMT_DO;
}

Stmt *region_first_loop(const Region *region)
{
    return (Stmt *)block_find(region->body, is_do_loop);
}

Verdict step_check(const Region *region, Step step)
{
    const Stmt *loop = region_first_loop(region);

    return step.numbered ? step.transform->check_with(region, loop, step.number)
                         : step.transform->check(region, loop);
}

void step_apply(Region *region, Step step)
{
    if (step.numbered)
        step.transform->apply_with(region, region_first_loop(region), step.number);
    else
        step.transform->apply(region, region_first_loop(region));
}

void step_force(Region *region, Step step)
{
    if (step.transform->force)
        step.transform->force(region, region_first_loop(region));
    else
        step_apply(region, step);
}

/* A new array whose bounds are not known on entry to the unit is declared by a BLOCK. */
static Block with_own_arrays(const Region *region, Block body)
{
    Arena *arena = region->arena;
    const Unit *unit = region->unit;
    Stmt *block = stmt_new(arena, STMT_HELPER, NULL);

    block->helper = NEW(arena, Helper);
    *block->helper = (Helper){.body = body, .locals = arena_list(arena)};
    for (guint i = 0; i < unit->symbols->len && !unit->fragment; i++) {
        Symbol *symbol = unit->symbols->pdata[i];

        if (symbol->temporary && symbol_elements(symbol) < 0)
            g_ptr_array_add(block->helper->locals, symbol);
    }
    return block->helper->locals->len > 0 ? block_of(arena, block) : body;
}

Block region_result(const Region *region)
{
    Arena *arena = region->arena;
    const Stmt *source = region->source;
    const Expr *tests = expr_logical(arena, true);
    Stmt *head = stmt_new(arena, STMT_CONTINUE, source);
    Stmt *plain = stmt_rewrite(arena, source, NULL, NULL);
    Block result = block_of(arena, head);

    head->label = source->label;
    head->comments = source->comments;
    plain->label = 0;
    plain->comments = NULL;
    block_append(arena, &result,
                 block_if(arena, source, tests_joined(arena, tests, region->tests),
                          with_own_arrays(region, region->body), block_of(arena, plain)));
    return result;
}
