/* Arithmetic IFs become IFs of GOTOs, and computed GOTOs become SELECTs of GOTOs. */
#include "frontend/structure/structurer.h"

#include "frontend/build.h"
#include "frontend/walk.h"

static const Expr *compare_with_zero(Arena *arena, Operator op, const Expr *value)
{
    if (value->type.base != TYPE_INTEGER)
        return expr_binary(arena, op, value, expr_real(arena, value->type, 0));
    if (value->kind == EXPR_BINARY && value->op == OP_SUBTRACT)
        return expr_binary(arena, op, value->operands[0], value->operands[1]);
    return expr_binary(arena, op, value, expr_integer(arena, value->type, 0));
}

static Stmt *two_way(const Structurer *structurer, const Expr *condition, int label, Stmt *other)
{
    Stmt *stmt = statement_at(structurer, STMT_IF, other->span);

    stmt->branch.condition = condition;
    stmt->branch.then = block_of(structurer->arena, goto_at(structurer, label, other->span));
    stmt->branch.otherwise = block_of(structurer->arena, other);
    g_hash_table_add(structurer->reshaped, stmt);
    return stmt;
}

static bool is_cheap(const Expr *expr)
{
    if (expr_has(expr, EXPR_CALL) || expr_has(expr, EXPR_INTRINSIC))
        return false;
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT)
        return !expr->symbol->is_volatile;
    return expr->type.base == TYPE_INTEGER;
}

/* A NaN takes the third branch, as it does under gfortran. */
static void lower_arithmetic_if(const Structurer *structurer, const Stmt *stmt, Block *out)
{
    Arena *arena = structurer->arena;
    const Expr *value = expr_bare(stmt->jump.selector);
    int negative = stmt->jump.labels[0], zero = stmt->jump.labels[1],
        positive = stmt->jump.labels[2];
    Stmt *choice = goto_at(structurer, positive, stmt->span);
    bool three_way = negative != zero && zero != positive && negative != positive;

    if (three_way && !is_cheap(value)) {
        Stmt *keep = statement_at(structurer, STMT_ASSIGN, stmt->span);

        keep->assign.value = value;
        keep->assign.target = value = new_variable(structurer, "SELECTOR", value->type);
        block_add(arena, out, keep);
    }
    if (negative != zero && zero != positive)
        choice = two_way(structurer, compare_with_zero(arena, OP_EQ, value), zero, choice);
    if (negative != positive || negative == zero)
        choice =
            two_way(structurer, compare_with_zero(arena, negative == zero ? OP_LE : OP_LT, value),
                    negative, choice);
    block_add(arena, out, choice);
}

/* A selector that is out of range goes on to `next`, so the values that lead there need no case. */
static Stmt *lower_computed_goto(const Structurer *structurer, const Stmt *stmt, const Stmt *next)
{
    Arena *arena = structurer->arena;
    Stmt *select = statement_at(structurer, STMT_SELECT, stmt->span);
    Case *cases = NEW_ARRAY(arena, Case, stmt->jump.count + 1);
    int count = 0;

    for (int i = 0; i < stmt->jump.count; i++) {
        const Expr *value = expr_integer(arena, stmt->jump.selector->type, i + 1);
        int label = stmt->jump.labels[i], place = 0;

        if (next && next->label == label)
            continue;
        while (place < count && !is_goto(cases[place].body.items[0], label))
            place++;
        if (place == count)
            cases[count++] =
                (Case){arena_list(arena), block_of(arena, goto_at(structurer, label, stmt->span))};
        g_ptr_array_add(cases[place].ranges, (void *)value);
        g_ptr_array_add(cases[place].ranges, (void *)value);
    }
    select->select.selector = stmt->jump.selector;
    select->select.cases = cases;
    select->select.count = count + 1;
    return select;
}

void lower_branches(Structurer *structurer, Block *block)
{
    Block out = NO_STATEMENTS;

    for (int i = 0; i < block->count; i++) {
        Stmt *stmt = block->items[i];
        int start = out.count;

        for (int j = 0; stmt_block(stmt, j); j++)
            lower_branches(structurer, stmt_block(stmt, j));
        if (stmt->kind == STMT_ARITHMETIC_IF)
            lower_arithmetic_if(structurer, stmt, &out);
        else if (stmt->kind == STMT_COMPUTED_GOTO)
            block_add(structurer->arena, &out,
                      lower_computed_goto(structurer, stmt,
                                          i + 1 < block->count ? block->items[i + 1] : NULL));
        else
            block_add(structurer->arena, &out, stmt);
        for (int j = 0; out.items[start] != stmt && j < stmt->jump.count; j++)
            label_of(structurer, stmt->jump.labels[j])->references--;
        out.items[start]->label = stmt->label;
        out.items[start]->comments = stmt->comments;
    }
    *block = out;
}
