/* Statements in C. */
#include "backend/c/stmt.h"

#include "analysis/access.h"
#include "backend/c/call.h"
#include "backend/c/io.h"
#include "backend/c/literal.h"
#include "backend/c/loop.h"
#include "backend/c/object.h"
#include "backend/c/openmp.h"
#include "backend/c/outline.h"
#include "backend/c/reference.h"
#include "backend/c/text.h"
#include "backend/c/unit.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/walk.h"

#include <string.h>

bool c_updates_target(CWriter *writer, const Expr *target, const Expr *value)
{
    return value->kind == EXPR_BINARY && value->op <= OP_DIVIDE && c_has_operator(writer, value) &&
           expr_equal(target, value->operands[0]) && expr_is_pure(value);
}

static void write_assignment(CWriter *writer, const Expr *target, const Expr *value)
{
    if (c_object_assignment(writer, target, value))
        return;
    if (target->type.base == TYPE_CHARACTER) {
        c_line(writer, "%s", c_text_assignment(writer, target, value));
        return;
    }
    value = expr_bare(value);
    if (!expr_is_pure(target) && !expr_is_pure(value))
        value = c_without_effects(writer, value);

    const char *place = c_target(writer, target);

    if (target->kind == EXPR_NAME && expr_equal(target, value))
        c_line(writer, "(void)%s;", c_expr(writer, value));
    else if (!c_updates_target(writer, target, value) || c_must_round(writer, value, 1))
        c_line(writer, "%s = %s;", place, c_expr(writer, value));
    else if (value->op <= OP_SUBTRACT && value->operands[1]->kind == EXPR_INTEGER &&
             value->operands[1]->integer == 1)
        c_line(writer, "%s%s;", c_within(writer, c_primary(place), BINDS_PRIMARY),
               value->op == OP_ADD ? "++" : "--");
    else
        c_line(writer, "%s %c= %s;", place, c_operator(value->op)[1],
               c_expr(writer, value->operands[1]));
}

static bool is_target(const CWriter *writer, const Stmt *stmt)
{
    return stmt->label &&
           g_hash_table_contains(writer->function->usage->labels, GINT_TO_POINTER(stmt->label));
}

static const Stmt *else_if(const CWriter *writer, Block otherwise)
{
    const Stmt *first = otherwise.count == 1 ? otherwise.items[0] : NULL;

    return first && first->kind == STMT_IF && !is_target(writer, first) ? first : NULL;
}

static void write_if(CWriter *writer, const Stmt *stmt)
{
    int blocks = 1;

    c_open(writer, "if (%s)", c_expr(writer, stmt->branch.condition));
    c_block(writer, stmt->branch.then);
    for (const Stmt *next = else_if(writer, stmt->branch.otherwise); next;
         next = else_if(writer, stmt->branch.otherwise)) {
        stmt = next;
        writer->function->span = stmt->span;

        const char *condition = c_expr(writer, stmt->branch.condition);

        if (writer->function->prepared->len == 0) {
            c_reopen(writer, "else if (%s)", condition);
        } else {
            c_reopen(writer, "else");
            c_open(writer, "if (%s)", condition);
            blocks++;
        }
        if (stmt->comments)
            c_source_comment(writer, stmt->comments);
        c_block(writer, stmt->branch.then);
    }
    if (stmt->branch.otherwise.count > 0) {
        c_reopen(writer, "else");
        c_block(writer, stmt->branch.otherwise);
    }
    while (blocks-- > 0)
        c_close(writer);
}

/* ---- SELECT CASE ---- */

static bool is_switch(const Stmt *stmt)
{
    for (int i = 0; i < stmt->select.count; i++) {
        const GPtrArray *ranges = stmt->select.cases[i].ranges;

        for (guint k = 0; ranges && k < ranges->len; k += 2)
            if (!ranges->pdata[k] || !expr_equal(ranges->pdata[k], ranges->pdata[k + 1]))
                return false;
    }
    return stmt->select.selector->type.base == TYPE_INTEGER;
}

static void write_switch(CWriter *writer, const Stmt *stmt)
{
    c_open(writer, "switch (%s)", c_expr(writer, stmt->select.selector));
    c_enter_switch(writer);
    for (int i = 0; i < stmt->select.count; i++) {
        const Case *choice = &stmt->select.cases[i];
        int64_t value = 0;

        for (guint k = 0; choice->ranges && k < choice->ranges->len; k += 2)
            if (expr_integer_value(choice->ranges->pdata[k], &value))
                c_label(writer,
                        c_concat(writer, "case ",
                                 c_integer(writer, value, stmt->select.selector->type.kind)),
                        true);
        if (!choice->ranges)
            c_label(writer, "default", true);
        c_block(writer, choice->body);
        c_line(writer, "break;");
    }
    c_leave_switch(writer);
    c_close(writer);
}

/* What a C switch cannot say is a chain of IFs. */
static void write_select(CWriter *writer, const Stmt *stmt)
{
    Arena *arena = writer->arena;
    Block chain = NO_STATEMENTS;

    if (is_switch(stmt)) {
        write_switch(writer, stmt);
        return;
    }

    const Expr *selector = c_without_effects(writer, stmt->select.selector);

    for (int i = 0; i < stmt->select.count; i++)
        if (!stmt->select.cases[i].ranges)
            chain = stmt->select.cases[i].body;
    for (int i = stmt->select.count - 1; i >= 0; i--) {
        const Case *choice = &stmt->select.cases[i];

        if (choice->ranges) {
            Stmt *branch =
                stmt_if(arena, stmt, case_test(arena, selector, choice), choice->body, chain);

            branch->comments = NULL;
            chain = block_of(arena, branch);
        }
    }
    c_block(writer, chain);
}

/* ---- Branches ---- */

void c_goto(CWriter *writer, const char *condition, int label)
{
    if (condition)
        c_open(writer, "if (%s)", condition);
    c_line(writer, "goto L%d;", label);
    if (condition)
        c_close(writer);
}

static void write_case_goto(CWriter *writer, int value, int label)
{
    c_label(writer, c_format(writer, "case %d", value), true);
    c_goto(writer, NULL, label);
}

/* An ASSIGNed variable holds the label's number. */
static void write_goto_table(CWriter *writer, const Stmt *stmt)
{
    bool assigned = stmt->kind == STMT_ASSIGNED_GOTO;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    c_open(writer, "switch (%s)", c_expr(writer, stmt->jump.selector));
    for (int i = 0; i < stmt->jump.count; i++) {
        int label = stmt->jump.labels[i];

        if (!assigned || g_hash_table_add(seen, GINT_TO_POINTER(label)))
            write_case_goto(writer, assigned ? label : i + 1, label);
    }
    if (assigned) {
        c_label(writer, "default", true);
        c_line(writer, "BAD_LABEL();");
    }
    c_close(writer);
}

/* A NaN takes the third label. */
static void write_arithmetic_if(CWriter *writer, const Stmt *stmt)
{
    const int *labels = stmt->jump.labels;
    const Expr *value = expr_bare(stmt->jump.selector);
    bool negative = labels[0] != labels[2], zero = labels[1] != labels[2];

    if (negative && zero && labels[0] != labels[1] && value->kind != EXPR_NAME)
        value = c_hoist(writer, value, "value");

    const char *text = c_within(writer, c_code(writer, value), BINDS_SUM);

    if (!negative && !zero) {
        c_line(writer, "(void)(%s);", text);
    } else if (labels[0] == labels[1]) {
        c_goto(writer, c_concat(writer, text, " <= 0"), labels[0]);
    } else {
        if (negative)
            c_goto(writer, c_concat(writer, text, " < 0"), labels[0]);
        if (zero)
            c_goto(writer, c_concat(writer, text, " == 0"), labels[1]);
    }
    c_goto(writer, NULL, labels[2]);
}

static void write_call(CWriter *writer, const Expr *call)
{
    const char *text = call->kind == EXPR_CALL ? c_call(writer, call, NULL) : c_expr(writer, call);
    int returns = 0;

    for (int i = 0; i < call->count; i++) {
        if (call->operands[i]->kind != EXPR_LABEL)
            continue;
        if (returns++ == 0)
            c_open(writer, "switch (%s)", text);
        write_case_goto(writer, returns, call->operands[i]->label);
    }
    if (returns > 0)
        c_close(writer);
    else
        c_line(writer, "%s;", text);
}

static void write_stop(CWriter *writer, const char *macro, const Expr *code)
{
    if (!code) {
        c_line(writer, "%s();", macro);
    } else if (code->type.base == TYPE_CHARACTER) {
        Text text = c_text(writer, code);

        c_line(writer, "%s_TEXT(%s, %s);", macro, text.start, c_text_length(writer, text));
    } else {
        c_line(writer, "%s_CODE(%s);", macro, c_expr(writer, code));
    }
}

const char *c_entry_label(CWriter *writer, const Entry *entry)
{
    return c_concat(writer, "entry_", c_lower(writer, entry->name));
}

static void write_action(CWriter *writer, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
        write_assignment(writer, stmt->assign.target, stmt->assign.value);
        break;
    case STMT_IF:
        write_if(writer, stmt);
        break;
    case STMT_SELECT:
        write_select(writer, stmt);
        break;
    case STMT_DO:
        c_do_statement(writer, stmt);
        break;
    case STMT_WHILE:
        c_while_statement(writer, stmt);
        break;
    case STMT_EXIT:
    case STMT_CYCLE:
        c_exit_statement(writer, stmt);
        break;
    case STMT_GOTO:
        c_goto(writer, NULL, stmt->jump.labels[0]);
        break;
    case STMT_COMPUTED_GOTO:
    case STMT_ASSIGNED_GOTO:
        write_goto_table(writer, stmt);
        break;
    case STMT_ARITHMETIC_IF:
        write_arithmetic_if(writer, stmt);
        break;
    case STMT_ASSIGN_LABEL:
        c_line(writer, "%s = %d;", c_target(writer, stmt->assign.target),
               stmt->assign.value->label);
        break;
    case STMT_CALL:
        (c_is_about_memory(stmt->value) ? c_memory_statement : write_call)(writer, stmt->value);
        break;
    case STMT_RETURN:
        c_return_statement(writer, stmt->value);
        break;
    case STMT_STOP:
        write_stop(writer, "STOP", stmt->value);
        break;
    case STMT_ERROR_STOP:
        write_stop(writer, "ERROR_STOP", stmt->value);
        break;
    case STMT_PAUSE:
        write_stop(writer, "PAUSE", stmt->value);
        break;
    case STMT_IO:
        c_io_statement(writer, stmt);
        break;
    case STMT_ENTRY:
        c_label(writer, c_entry_label(writer, stmt->entry), false);
        break;
    case STMT_OPENMP:
        c_openmp_statement(writer, stmt->openmp);
        break;
    case STMT_CONTINUE:
        break;
    case STMT_HELPER:
        c_helper_statement(writer, stmt->helper);
        break;
    }
}

void c_block(CWriter *writer, Block block)
{
    Function *function = writer->function;

    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];
        int depth = function->depth;

        if (stmt->span.file)
            function->span = stmt->span;
        /* A helper has a comment of its own, and the plain loop has the source's. */
        if (stmt->comments && !function->helper)
            c_source_comment(writer, stmt->comments);
        if (is_target(writer, stmt))
            c_label(writer, c_format(writer, "L%d", stmt->label),
                    stmt->kind != STMT_CONTINUE && stmt->kind != STMT_SELECT &&
                        stmt->kind != STMT_OPENMP && (stmt->kind != STMT_DO || !stmt->loop.marks));
        write_action(writer, stmt);
        c_close_prepared(writer, depth);
    }
}
