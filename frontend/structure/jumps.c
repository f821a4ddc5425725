/* A forward GOTO that leads where CONTINUE, EXIT, CYCLE or RETURN would becomes that statement.
 *
 * The walk runs backwards, knowing the place of what comes next: the first statement from there on
 * that does some work, the end of a loop's body, or the return from the unit. */
#include "frontend/structure/structurer.h"

#include "frontend/branch.h"
#include "frontend/walk.h"

typedef struct Enclosing {
    const struct Enclosing *outer;
    const void *next_trip, *after;
} Enclosing;

typedef struct {
    Structurer *structurer;
    bool cycles;
} Simplifier;

static void simplify_goto(const Simplifier *simplifier, Stmt *jump, const Enclosing *loops,
                          const void *target, const void *next)
{
    const Structurer *structurer = simplifier->structurer;
    const Unit *unit = structurer->unit;

    if (target == next) {
        replace_goto(structurer, jump, STMT_CONTINUE);
        return;
    }
    for (int depth = 0; loops; loops = loops->outer, depth++) {
        if (target == loops->next_trip && !simplifier->cycles)
            return;
        if (target == unit && depth > 0)
            break;
        if (target == loops->after || target == loops->next_trip) {
            replace_goto(structurer, jump, target == loops->after ? STMT_EXIT : STMT_CYCLE);
            jump->depth = depth;
            return;
        }
    }
    if (target == unit && unit->kind != UNIT_PROGRAM && !unit->fragment)
        replace_goto(structurer, jump, STMT_RETURN);
}

static const void *simplify_block(const Simplifier *simplifier, Block block, const Enclosing *loops,
                                  const void *next);

/* Returns the place that the statement stands at. */
static const void *simplify_statement(const Simplifier *simplifier, Stmt *stmt,
                                      const Enclosing *loops, const void *next)
{
    const Label *label =
        stmt->kind == STMT_GOTO ? label_of(simplifier->structurer, stmt->jump.labels[0]) : NULL;

    if (label && label->passed) {
        simplify_goto(simplifier, stmt, loops, label->place, next);
        return label->place;
    }
    if (stmt_is_loop(stmt)) {
        const Block *body = stmt_block(stmt, 0);

        simplify_block(simplifier, *body, &(Enclosing){loops, body, next}, body);
        return stmt;
    }
    if (stmt->kind == STMT_OPENMP) {
        simplify_block(simplifier, stmt->openmp->body, NULL, stmt->openmp);
        return stmt;
    }
    for (int i = 0; stmt_block(stmt, i); i++)
        simplify_block(simplifier, *stmt_block(stmt, i), loops, next);
    if (stmt->kind == STMT_EXIT && stmt->depth == 0 && loops)
        return loops->after;
    if (stmt->kind == STMT_RETURN && !stmt->value)
        return simplifier->structurer->unit;
    return stmt->kind == STMT_CONTINUE ? next : stmt;
}

static const void *simplify_block(const Simplifier *simplifier, Block block, const Enclosing *loops,
                                  const void *next)
{
    for (int i = block.count; i-- > 0;) {
        Stmt *stmt = block.items[i];

        next = simplify_statement(simplifier, stmt, loops, next);
        if (stmt->label) {
            Label *label = label_of(simplifier->structurer, stmt->label);

            label->passed = true;
            label->place = next;
        }
    }
    return next;
}

void simplify_jumps(Structurer *structurer, bool cycles)
{
    simplify_block(&(Simplifier){structurer, cycles}, structurer->unit->body, NULL,
                   structurer->unit);
}
