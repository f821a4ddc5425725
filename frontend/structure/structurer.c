/* What the passes that recover structure share. */
#include "frontend/structure/structurer.h"

#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"

Label *label_of(const Structurer *structurer, int number)
{
    Label *label = g_hash_table_lookup(structurer->labels, GINT_TO_POINTER(number));

    if (!label) {
        label = NEW(structurer->arena, Label);
        g_hash_table_insert(structurer->labels, GINT_TO_POINTER(number), label);
    }
    return label;
}

/* It has no origin: to all that follows, it is a statement of the source. */
Stmt *statement_at(const Structurer *structurer, StmtKind kind, Span span)
{
    Stmt *stmt = stmt_new(structurer->arena, kind, NULL);

    stmt->span = span;
    return stmt;
}

/* It too counts as the source's. */
const Expr *new_variable(const Structurer *structurer, const char *stem, Type type)
{
    Symbol *variable = unit_temporary(structurer->arena, structurer->unit, stem, type);

    variable->temporary = false;
    return expr_name(structurer->arena, variable);
}

Stmt *goto_at(const Structurer *structurer, int label, Span span)
{
    Stmt *jump = statement_at(structurer, STMT_GOTO, span);

    jump->jump.labels = arena_copy(structurer->arena, &label, sizeof label);
    jump->jump.count = 1;
    label_of(structurer, label)->references++;
    return jump;
}

void replace_goto(const Structurer *structurer, Stmt *jump, StmtKind kind)
{
    label_of(structurer, jump->jump.labels[0])->references--;
    *jump = (Stmt){kind, jump->label, .span = jump->span, .comments = jump->comments};
}

bool is_goto(const Stmt *stmt, int label)
{
    return stmt->kind == STMT_GOTO && stmt->jump.labels[0] == label;
}

int count_gotos(Block block, int label)
{
    int count = 0;

    for (int i = 0; i < block.count; i++) {
        count += is_goto(block.items[i], label);
        for (int j = 0; stmt_block(block.items[i], j); j++)
            count += count_gotos(*stmt_block(block.items[i], j), label);
    }
    return count;
}

Stmt *last_work(Block block)
{
    for (int i = block.count; i-- > 0;)
        if (block.items[i]->kind != STMT_CONTINUE || block.items[i]->label)
            return block.items[i];
    return NULL;
}

bool always_takes_an_arm(const Stmt *choice)
{
    for (int i = 0; choice->kind == STMT_SELECT && i < choice->select.count; i++)
        if (!choice->select.cases[i].ranges)
            return true;
    return choice->kind == STMT_IF;
}

bool block_falls_through(Block block)
{
    const Stmt *last = last_work(block);

    if (!is_choice(last))
        return !last || stmt_falls_through(last);
    for (int i = 0; stmt_block(last, i); i++)
        if (block_falls_through(*stmt_block(last, i)))
            return true;
    return !always_takes_an_arm(last);
}

const Expr *negation(Arena *arena, const Expr *condition)
{
    return expr_bare(expr_unary(arena, OP_NOT, expr_bare(condition)));
}

void invert_if(const Structurer *structurer, Stmt *stmt)
{
    Block then = stmt->branch.then;

    stmt->branch.condition = negation(structurer->arena, stmt->branch.condition);
    stmt->branch.then = stmt->branch.otherwise;
    stmt->branch.otherwise = then;
}
