/* A subscript that an IF picks from two that move evenly, as upwind schemes do, would make a vector
 * gather its elements one by one. Picking between two elements takes two plain loads.
 *
 *     IF (U(I) < 0) THEN                  CHOSEN = U(I) < 0
 *       K = I + 1                         IF (CHOSEN) THEN ... END IF
 *     ELSE                        =>      F(I) = MERGE(Q(I+1), Q(I), CHOSEN)
 *       K = I
 *     END IF
 *     F(I) = Q(K) */
#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/known.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

typedef struct {
    Arena *arena;
    const GPtrArray *varying; /* what the loop's body sets */
    GArray *arms[2];          /* of Known: at the end of each arm of the IF */
    const GPtrArray *later;   /* what is set after the IF */
    const Expr *chosen;
    const Expr *target; /* of the statement in hand; or NULL */
    bool found;
} Choice;

/* The element as one arm leaves its subscripts; NULL unless they then move with the loop alone. */
static const Expr *in_arm(const Choice *choice, const Expr *element, int arm)
{
    const GArray *known = choice->arms[arm];

    for (guint i = 0; i < known->len; i++) {
        Known entry = g_array_index(known, Known, i);

        if (!list_has(choice->later, entry.scalar))
            element = expr_substitute(choice->arena, element, entry.scalar, entry.value);
    }
    return element_is_fixed(element, choice->varying) ? element : NULL;
}

static const Expr *choose(const Expr *expr, void *data)
{
    Choice *choice = data;

    /* An argument is passed by its address. */
    if (expr == choice->target || expr->kind == EXPR_CALL)
        return expr;
    if (expr->kind != EXPR_ELEMENT)
        return NULL;

    const Expr *then = in_arm(choice, expr, 0), *otherwise = in_arm(choice, expr, 1);

    if (!then || !otherwise || expr_equal(then, otherwise))
        return NULL;
    choice->found = true;
    return expr_intrinsic(choice->arena, INTRINSIC_MERGE, expr->type, 3,
                          (const Expr *[]){then, otherwise, choice->chosen});
}

static Block with_choices(Choice *choice, Block block)
{
    Block result = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        choice->target = stmt->kind == STMT_ASSIGN ? stmt->assign.target : NULL;

        Stmt *copy = stmt_rewrite(choice->arena, stmt, choose, choice);

        for (int k = 0; stmt_block(copy, k); k++)
            *stmt_block(copy, k) = with_choices(choice, *stmt_block(copy, k));
        block_add(choice->arena, &result, copy);
    }
    return result;
}

/* What follows the IF at `place`, with its choices made; no statements if there are none. */
static Block rest_after(Arena *arena, Block body, int place, const Expr *chosen)
{
    Block rest = block_slice(body, place + 1, body.count);
    Choice choice = {arena, variables_written(arena, body), .chosen = chosen};

    if (body.items[place]->kind != STMT_IF)
        return NO_STATEMENTS;
    choice.later = variables_written(arena, rest);
    for (int arm = 0; arm < 2; arm++) {
        choice.arms[arm] = arena_array(arena, sizeof(Known));
        known_follow(arena, block_slice(body, 0, place), choice.arms[arm], arena_list(arena));
        known_follow(arena, *stmt_block(body.items[place], arm), choice.arms[arm],
                     arena_list(arena));
    }
    rest = with_choices(&choice, rest);
    return choice.found ? rest : NO_STATEMENTS;
}

/* Of the first IF from `start` on that picks a subscript; -1 if there is none. */
static int place_of_choice(Arena *arena, Block body, int start)
{
    for (int place = start; place < body.count; place++)
        if (rest_after(arena, body, place, expr_logical(arena, true)).count > 0)
            return place;
    return -1;
}

Verdict choose_check(const Region *region, const Stmt *loop)
{
    g_autoptr(Arena) scratch = arena_new();

    if (!loop_is_innermost(loop) || place_of_choice(scratch, loop->loop.body, 0) < 0)
        return decline(region->arena, loop->span,
                       "no IF in an innermost loop picks a subscript from two that move with it");
    return loop_check_plain(region, loop);
}

void choose_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body;

    for (int place = place_of_choice(arena, body, 0); place >= 0;
         place = place_of_choice(arena, body, place + 2)) {
        const Stmt *branch = body.items[place];
        const Symbol *flag = unit_temporary(arena, region->unit, "CHOSEN", LOGICAL_TYPE);
        const Expr *chosen = expr_name(arena, flag);
        Block made = NO_STATEMENTS;

        block_append(arena, &made, block_slice(body, 0, place));
        block_add(arena, &made, stmt_set(arena, branch, flag, branch->branch.condition));
        block_add(arena, &made,
                  stmt_if(arena, branch, chosen, branch->branch.then, branch->branch.otherwise));
        block_append(arena, &made, rest_after(arena, body, place, chosen));
        body = made;
    }
    region_replace(region, loop, block_of(arena, loop_with_body(arena, loop, body)), "choose");
}
