/* Every rank has every scalar and every plain array, with the same values, and so takes the same
 * branches. A statement outside any nest therefore runs everywhere, and stays as it is unless it
 * touches a distributed array or the world outside. */
#include "backend/mpi/statement.h"

#include "backend/mpi/argument.h"
#include "backend/mpi/arrays.h"
#include "backend/mpi/call.h"
#include "backend/mpi/loop.h"
#include "backend/mpi/note.h"
#include "backend/mpi/speaker.h"
#include "backend/mpi/value.h"
#include "frontend/walk.h"

typedef struct {
    Spmd *spmd;
    Block *out;
} Preparer;

static Preparation prepared_value;

static const Expr *prepare(const Expr *expr, void *data)
{
    const Preparer *preparer = data;

    return prepared_value(preparer->spmd, expr, preparer->out);
}

static bool is_spoken_call(const Expr *expr)
{
    return expr->kind == EXPR_INTRINSIC && intrinsic_is_spoken(expr->intrinsic);
}

static bool needs_statement(const Spmd *spmd, const Expr *expr)
{
    return is_spoken_call(expr) || call_needs_statement(spmd, expr);
}

/* `stmt` is a CALL, or assigns the value of a function to a plain scalar. */
static void translate_call_statement(Spmd *spmd, Block statements, Block *out)
{
    const Stmt *stmt = statements.items[0];

    if (is_spoken_call(stmt->kind == STMT_CALL ? stmt->value : stmt->assign.value))
        translate_spoken(spmd, stmt, prepared_value, out);
    else
        translate_call(spmd, statements, out);
}

static const Expr *hoist_call(const Expr *expr, void *data)
{
    const Preparer *preparer = data;
    Spmd *spmd = preparer->spmd;

    if (!needs_statement(spmd, expr) || type_size(expr->type) < 0)
        return NULL;

    const Symbol *result = made_variable(spmd, "RESULT", "", expr->type);
    Block setting = NO_STATEMENTS;

    add_set(spmd, &setting, result, expr_rewrite_operands(spmd->arena, expr, hoist_call, data));
    translate_call_statement(spmd, setting, preparer->out);
    return name_expr(spmd, result);
}

static const Expr *prepared_value(Spmd *spmd, const Expr *expr, Block *out)
{
    return with_elements_fetched(
        spmd, expr_rewrite(spmd->arena, expr, hoist_call, &(Preparer){spmd, out}));
}

/* ---- Kinds of statement ---- */

static void translate_blocks(Spmd *spmd, Stmt *made, Block *out)
{
    for (int k = 0; stmt_block(made, k); k++) {
        Block inner = NO_STATEMENTS;

        translate_block(spmd, *stmt_block(made, k), &inner);
        *stmt_block(made, k) = inner;
    }
    add_stmt(spmd, out, made);
}

static void translate_plainly(Spmd *spmd, const Stmt *stmt, Block *out)
{
    note_elements(spmd, stmt);
    translate_blocks(spmd, stmt_rewrite(spmd->arena, stmt, prepare, &(Preparer){spmd, out}), out);
}

static void translate_assignment(Spmd *spmd, const Stmt *stmt, Block *out)
{
    if (!expr_is_mapped(stmt->assign.target)) {
        translate_plainly(spmd, stmt, out);
        return;
    }
    note_elements(spmd, stmt);

    const Expr *value = prepared_value(spmd, stmt->assign.value, out);

    emit_store(
        spmd,
        expr_rewrite_operands(spmd->arena, stmt->assign.target, prepare, &(Preparer){spmd, out}),
        value, out);
}

/* What the condition needs done first is done before each trip. */
static void translate_while(Spmd *spmd, const Stmt *stmt, Block *out)
{
    Stmt *made = stmt_rewrite(spmd->arena, stmt, NULL, NULL);
    Block body = NO_STATEMENTS;

    note_elements(spmd, stmt);
    if (made->repeat.condition)
        made->repeat.condition = prepared_value(spmd, made->repeat.condition, &body);
    if (body.count > 0) {
        add_if(spmd, &body, expr_unary(spmd->arena, OP_NOT, made->repeat.condition),
               block_of(spmd->arena, stmt_new(spmd->arena, STMT_EXIT, NULL)), NO_STATEMENTS);
        made->repeat.condition = NULL;
    }
    translate_block(spmd, stmt->repeat.body, &body);
    made->repeat.body = body;
    add_stmt(spmd, out, made);
}

static void translate_do(Spmd *spmd, const Stmt *stmt, Block *out)
{
    Region *outer = spmd->region;

    if (!block_has_mapped(stmt->loop.body)) {
        translate_plainly(spmd, stmt, out);
        return;
    }
    if (!outer) {
        spmd->region =
            region_new(spmd->arena, spmd->facts, spmd->unit, stmt, spmd->options->strict_fp);
        stmt = spmd->region->body.items[0];
    }
    if (!translate_loop(spmd, stmt, translate_block, out))
        translate_plainly(spmd, stmt, out);
    spmd->region = outer;
}

static void translate_remapping(Spmd *spmd, const Mapping *mapping, Block *out)
{
    emit_mapping(spmd, out, map_of(spmd, mapping->subject), mapping, NULL);
    g_hash_table_insert(spmd->mappings, (void *)mapping->subject, (void *)mapping);
    add_message(
        add_note(spmd, SHARING_PARALLEL, "the elements move"), MESSAGE_REMAP, SENT_DURING,
        mapping->subject,
        "with all that is aligned with it: up to a whole piece, in a message from each rank");
}

/* A STOP and a RETURN have their values before the ranks part or the arrays go. */
static void translate_leaving(Spmd *spmd, const Stmt *stmt, Block *out)
{
    Stmt *made = stmt_rewrite(spmd->arena, stmt, prepare, &(Preparer){spmd, out});
    bool returns = stmt->kind == STMT_RETURN && spmd->unit->kind != UNIT_PROGRAM;
    const Expr **value = stmt->kind == STMT_CALL
                             ? (made->value->count > 0 ? made->value->operands : NULL)
                             : &made->value;

    if (value && *value && (*value)->type.base == TYPE_INTEGER && !expr_is_pure(*value)) {
        const Symbol *code = made_variable(spmd, "CODE", "", (*value)->type);

        add_set(spmd, out, code, *value);
        *value = name_expr(spmd, code);
    }
    if (returns)
        block_append(spmd->arena, out, block_copy(spmd->arena, spmd->releases, NULL, NULL));
    else
        emit(spmd, out, "hpf_finish", NULL);
    add_stmt(spmd, out, made);
}

static void translate_subroutine_call(Spmd *spmd, Block statements, Block *out)
{
    const Stmt *stmt = statements.items[0];
    const Expr *call = stmt->value;

    if (stmt_remapping(stmt)) {
        translate_remapping(spmd, stmt_remapping(stmt), out);
    } else if (call->kind == EXPR_INTRINSIC && call->intrinsic == INTRINSIC_EXIT) {
        translate_leaving(spmd, stmt, out);
    } else if (translate_memory_statement(spmd, stmt, out)) {
        return;
    } else if (needs_statement(spmd, call)) {
        Stmt *made = stmt_rewrite(spmd->arena, stmt, NULL, NULL);
        Block own = block_of(spmd->arena, made);

        made->value = with_own_operands(spmd->arena, call);
        *call_in(made) =
            expr_rewrite_operands(spmd->arena, *call_in(made), hoist_call, &(Preparer){spmd, out});
        block_append(spmd->arena, &own, block_slice(statements, 1, statements.count));
        translate_call_statement(spmd, own, out);
    } else {
        translate_plainly(spmd, stmt, out);
    }
}

/* The first of `statements`; any others copy its arguments back. */
static void translate_statement(Spmd *spmd, Block statements, Block *out)
{
    const Stmt *stmt = statements.items[0];

    switch (stmt->kind) {
    case STMT_ASSIGN:
        if (statements.count > 1)
            translate_call(spmd, statements, out);
        else
            translate_assignment(spmd, stmt, out);
        break;
    case STMT_DO:
        translate_do(spmd, stmt, out);
        break;
    case STMT_WHILE:
        translate_while(spmd, stmt, out);
        break;
    case STMT_CALL:
        translate_subroutine_call(spmd, statements, out);
        break;
    case STMT_RETURN:
    case STMT_STOP:
    case STMT_ERROR_STOP:
        translate_leaving(spmd, stmt, out);
        break;
    case STMT_IO:
    case STMT_PAUSE:
        translate_spoken(spmd, stmt, prepared_value, out);
        break;
    case STMT_OPENMP:
        diagnose_error(spmd->diagnostics, stmt->span,
                       "OpenMP directives are not supported with --mpi; without -fopenmp, doall "
                       "threads each rank's loops itself");
        break;
    case STMT_IF:
    case STMT_SELECT:
    case STMT_EXIT:
    case STMT_CYCLE:
    case STMT_GOTO:
    case STMT_COMPUTED_GOTO:
    case STMT_ASSIGNED_GOTO:
    case STMT_ARITHMETIC_IF:
    case STMT_ASSIGN_LABEL:
    case STMT_ENTRY:
    case STMT_CONTINUE:
    case STMT_HELPER:
        translate_plainly(spmd, stmt, out);
        break;
    }
}

/* The label and the comments of a statement go to the first that is made of it. */
void translate_block(Spmd *spmd, Block block, Block *out)
{
    Span outer = spmd->span;

    for (int i = 0, end = 1; i < block.count; i = end++) {
        const Stmt *stmt = block.items[i];
        Block made = NO_STATEMENTS;

        while (end < block.count && copies_back(block.items[end]))
            end++;
        spmd->span = stmt->span.file ? stmt->span : outer;
        translate_statement(spmd, block_slice(block, i, end), &made);
        if (made.count == 0)
            add_stmt(spmd, &made, stmt_new(spmd->arena, STMT_CONTINUE, NULL));
        for (int k = 0; k < made.count; k++) {
            if (made.items[k]->label == stmt->label)
                made.items[k]->label = 0;
            if (made.items[k]->comments == stmt->comments)
                made.items[k]->comments = NULL;
        }
        if (stmt->label)
            made.items[0]->label = stmt->label;
        if (stmt->comments)
            made.items[0]->comments = stmt->comments;
        block_append(spmd->arena, out, made);
    }
    spmd->span = outer;
}
