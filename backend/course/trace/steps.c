/* Groups the executions of a run into steps, and shows them.
 *
 * The executions of one statement in the lanes of a vector loop are one step. So are those in the
 * loops that the front end makes of an array assignment; where that goes through a copy, the steps
 * that fill the copy are shown with the one that stores it. */
#include "backend/course/trace/steps.h"

#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"

#include <string.h>

typedef struct {
    GPtrArray *executions;
    const Iteration
        *lane; /* of the latest: in the vector loop, or the outermost made one; or NULL */
} Step;

typedef struct {
    Document *document;
    Arena *arena;
    int most;
    Table *lines;      /* the open table of scalar steps; or NULL */
    GPtrArray *copies; /* of Step: those that have filled a copy */
    int operations, shifts;
} Page;

/* ---- Steps ---- */

static const Iteration *lane_of(const Recording *recording, const Execution *execution)
{
    const GPtrArray *vector_loops = recording->run->vector_loops;
    const Iteration *lane = NULL;

    for (const Iteration *at = execution->iteration; at; at = at->outer)
        if (is_made_up(at->loop->loop.variable) ||
            (vector_loops && list_has(vector_loops, at->loop)))
            lane = at;
    return lane;
}

static bool is_array_statement(const Step *step)
{
    return step->lane && is_made_up(step->lane->loop->loop.variable);
}

static bool continues(const Step *step, const Iteration *lane)
{
    return lane->trip > step->lane->trip ||
           (lane == step->lane && is_made_up(lane->loop->loop.variable));
}

static int compare_iterations(const Iteration *a, const Iteration *b)
{
    int order = a->outer ? compare_iterations(a->outer, b->outer) : 0;

    return order ? order
                 : (a->value.integer > b->value.integer) - (a->value.integer < b->value.integer);
}

/* An array assignment's loops may run backward, to spare a copy. */
static int by_element(const void *a, const void *b)
{
    return compare_iterations((*(const Execution *const *)a)->iteration,
                              (*(const Execution *const *)b)->iteration);
}

static GPtrArray *steps_of(Arena *arena, const Recording *recording)
{
    GPtrArray *steps = arena_list(arena);
    GHashTable *open = arena_map(arena); /* from a statement to its step in this run of the loop */
    const Iteration *before = NULL;

    for (guint i = 0; i < recording->executions->len; i++) {
        Execution *execution = recording->executions->pdata[i];
        const Iteration *lane = lane_of(recording, execution);

        if (!lane || !before || lane->loop != before->loop || lane->outer != before->outer)
            g_hash_table_remove_all(open);

        Step *step = g_hash_table_lookup(open, execution->stmt);

        if (!step || !lane || !continues(step, lane)) {
            step = NEW(arena, Step);
            step->executions = arena_list(arena);
            g_ptr_array_add(steps, step);
            g_hash_table_insert(open, (void *)execution->stmt, step);
        }
        g_ptr_array_add(step->executions, execution);
        before = step->lane = lane;
    }
    return steps;
}

/* ---- A scalar step ---- */

/* On one line. */
static const char *source_text(Arena *arena, Span span)
{
    if (!span.file)
        return "...";

    uint32_t length;
    const char *text = source_file_text(span.file, &length) + span.start;
    size_t end = MIN(span.end - span.start, strcspn(text, "\r\n"));

    return arena_printf(arena, "%.*s%s", (int)end, text, end < span.end - span.start ? " ..." : "");
}

typedef struct {
    Arena *arena;
    const Execution *execution;
    bool values; /* else cells */
} Spelling;

/* A name that prints as `text`. */
static const Expr *spelled_as(Arena *arena, const Expr *expr, const char *text)
{
    Symbol *name = NEW(arena, Symbol);

    *name = (Symbol){.name = text, .type = expr->type};
    return expr_name(arena, name);
}

static const Expr *respell(const Expr *expr, void *data)
{
    const Spelling *spelling = data;
    Arena *arena = spelling->arena;
    const Constant *value = execution_value(spelling->execution, expr);

    if (expr->kind == EXPR_REAL && value && value_number(*value) >= 0)
        return spelled_as(arena, expr, value_text(arena, *value));
    if ((expr->kind != EXPR_NAME && expr->kind != EXPR_ELEMENT) || !value)
        return NULL;
    if (spelling->values) {
        const char *text = value_text(arena, *value);

        return spelled_as(arena, expr, *text == '-' ? arena_printf(arena, "(%s)", text) : text);
    }

    Cell cell = {expr->symbol, {0}};

    for (int i = 0; i < expr->count; i++)
        cell.subscripts[i] = (int)execution_value(spelling->execution, expr->operands[i])->integer;
    return spelled_as(arena, expr, cell_text(arena, &cell));
}

static const char *respelled(Arena *arena, const Execution *execution, bool values)
{
    return fortran_expr(arena, expr_rewrite(arena, stmt_outcome(execution->stmt), respell,
                                            &(Spelling){arena, execution, values}));
}

static const char *outcome_text(Arena *arena, const Execution *execution)
{
    return value_text(arena, *execution_value(execution, stmt_outcome(execution->stmt)));
}

static bool find_made_up(const Expr *expr, void *found)
{
    *(bool *)found |=
        (expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT) && is_made_up(expr->symbol);
    return true;
}

static void show_scalar(Page *page, const Execution *execution)
{
    Arena *arena = page->arena;
    const Stmt *stmt = execution->stmt;
    const char *cells = respelled(arena, execution, false),
               *values = respelled(arena, execution, true);
    const char *outcome = outcome_text(arena, execution);
    bool hidden = false; /* it reads what the front end has computed, as for SUM */

    expr_walk(stmt_outcome(stmt), find_made_up, &hidden);
    if (!page->lines) {
        page->lines = document_table(page->document);
        table_row(page->lines, "Iteration", "Line", "Statement", "Operands", "Value", NULL);
    }
    table_row(page->lines, iteration_text(arena, execution->iteration), NULL);
    table_cell(page->lines, "%d", span_line(stmt->span));
    if (stmt->kind == STMT_ASSIGN && hidden)
        table_cell(page->lines, "`%s`", source_text(arena, stmt->span));
    else if (stmt->kind == STMT_ASSIGN)
        table_cell(page->lines, "`%s = %s`", cell_text(arena, &execution->target), cells);
    else
        table_cell(page->lines, "`%s (%s)`", stmt->kind == STMT_IF ? "IF" : "WHILE", cells);
    if (stmt_outcome(stmt)->count == 0 || stmt_outcome(stmt)->kind == EXPR_ELEMENT)
        table_cell(page->lines, "%s", "");
    else
        table_cell(page->lines, "`%s`", values);
    table_cell(page->lines, "%s", outcome);
}

/* ---- A vector step ---- */

static const char *as_written(Arena *arena, const Expr *expr)
{
    return expr->span.file ? source_text(arena, expr->span) : fortran_expr(arena, expr);
}

/* Under Dialect.whole_shifts, a shift is a pair of parentheses that has the place of the call. */
static bool is_shift(Arena *arena, const Expr *expr)
{
    return expr->span.file && expr->kind == EXPR_PARENS &&
           g_regex_match_simple("^(SHIFTR|EOSHIFT|CSHIFT) *\\(", source_text(arena, expr->span),
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

typedef struct {
    Page *page;
    Table *table;
    const Step *step;
    GHashTable *labels; /* of the rows so far */
} Rows;

static void add_row(const Rows *rows, const char *label, const Expr *expr)
{
    if (!g_hash_table_add(rows->labels, (void *)label))
        return;
    table_row(rows->table, label, NULL);
    for (guint i = 0; i < MIN(rows->step->executions->len, (guint)rows->page->most); i++) {
        const Constant *value = execution_value(rows->step->executions->pdata[i], expr);

        table_cell(rows->table, "%s", value ? value_text(rows->page->arena, *value) : "");
    }
}

static bool add_operand(const Expr *expr, void *data)
{
    const Rows *rows = data;
    Page *page = rows->page;
    bool whole = is_array_statement(rows->step), shift = whole && is_shift(page->arena, expr);
    bool variable = (expr->kind == EXPR_ELEMENT || (expr->kind == EXPR_NAME && !whole)) &&
                    !is_made_up(expr->symbol) &&
                    expr->symbol != rows->step->lane->loop->loop.variable;

    page->shifts += shift;
    page->operations += whole && expr->kind == EXPR_BINARY && expr_has(expr, EXPR_ELEMENT);
    if ((shift || variable) && rows->table)
        add_row(rows, arena_printf(page->arena, "`%s`", as_written(page->arena, expr)), expr);
    return !shift && expr->kind != EXPR_ELEMENT;
}

static void add_lanes(const Page *page, Table *table, const Step *step, bool whole)
{
    table_row(table, whole ? "element" : step->lane->loop->loop.variable->name, NULL);
    for (guint i = 0; i < MIN(step->executions->len, (guint)page->most); i++) {
        const Execution *execution = step->executions->pdata[i];
        const Iteration *lane = execution->iteration;

        while (lane->loop != step->lane->loop)
            lane = lane->outer;
        if (whole && execution->target.symbol && execution->target.symbol->rank > 0) {
            const char *subscripts = strchr(cell_text(page->arena, &execution->target), '(') + 1;

            table_cell(table, "%.*s", (int)strlen(subscripts) - 1, subscripts);
        } else {
            table_cell(table, "%s", value_text(page->arena, lane->value));
        }
    }
}

/* The loops of the source other than that of the lanes: ", I = 2". */
static const char *other_loops(Arena *arena, const Iteration *iteration, const Step *step)
{
    if (!iteration)
        return "";

    const Symbol *variable = iteration->loop->loop.variable;
    const char *outer = other_loops(arena, iteration->outer, step);

    if (iteration->loop == step->lane->loop || is_made_up(variable))
        return outer;
    return arena_printf(arena, "%s, %s = %s", outer, variable->name,
                        value_text(arena, iteration->value));
}

static void show_vector(Page *page, const Step *step)
{
    Arena *arena = page->arena;
    const Execution *first = step->executions->pdata[0];
    const Stmt *stmt = first->stmt;
    bool whole = is_array_statement(step);
    const char *target = stmt->kind != STMT_ASSIGN ? NULL
                         : whole                   ? first->target.symbol->name
                                                   : fortran_expr(arena, stmt->assign.target);
    const char *condition = target ? NULL : as_written(arena, stmt->branch.condition);

    page->lines = NULL;
    document_paragraph(page->document, condition ? "Line %d%s: `IF (%s)`" : "Line %d%s: `%s`",
                       span_line(stmt->span), other_loops(arena, first->iteration, step),
                       condition ? condition : source_text(arena, stmt->span));

    Rows rows = {page, document_table(page->document), step, arena_text_map(arena)};

    add_lanes(page, rows.table, step, whole);
    g_ptr_array_add(page->copies, (void *)step);
    for (guint i = 0; i < page->copies->len; i++) {
        Rows part = {page, NULL, page->copies->pdata[i], rows.labels};

        part.table = part.step->executions->len == step->executions->len ? rows.table : NULL;
        expr_walk(stmt_outcome(((const Execution *)part.step->executions->pdata[0])->stmt),
                  add_operand, &part);
    }
    g_ptr_array_set_size(page->copies, 0);
    add_row(&rows, target ? arena_printf(arena, "new `%s`", target) : "mask", stmt_outcome(stmt));
}

/* ---- The run ---- */

static bool is_hidden(const Step *step)
{
    const Execution *first = step->executions->pdata[0];

    if (first->stmt->kind == STMT_ASSIGN)
        return is_made_up(first->target.symbol);

    /* An IF that the front end has put around a statement has that statement's place. */
    const Block *inner = stmt_block(first->stmt, 0);

    return !stmt_outcome(first->stmt)->span.file ||
           (inner->count > 0 && inner->items[0]->span.start == first->stmt->span.start &&
            inner->items[0]->span.end == first->stmt->span.end) ||
           is_array_statement(step);
}

void document_steps(Document *document, const Recording *recording, int most)
{
    Arena *arena = recording->run->arena;
    const GPtrArray *steps = steps_of(arena, recording);
    Page page = {document, arena, most, .copies = arena_list(arena)};
    int count = 0;

    for (guint i = 0; i < steps->len; i++) {
        Step *step = steps->pdata[i];

        if (is_array_statement(step))
            g_ptr_array_sort(step->executions, by_element);
        if (is_hidden(step)) {
            if (step->lane && count < most)
                g_ptr_array_add(page.copies, step);
        } else if (++count <= most && step->lane) {
            show_vector(&page, step);
        } else if (count <= most) {
            g_ptr_array_set_size(page.copies, 0);
            show_scalar(&page, step->executions->pdata[0]);
        }
    }
    if (count > most)
        document_paragraph(document, "%d steps, of which %d are shown; `--steps` shows more.",
                           count, most);
    else if (page.shifts > 0)
        document_paragraph(document, "%d step%s, with %d vector operation%s and %d shift%s.", count,
                           count == 1 ? "" : "s", page.operations, page.operations == 1 ? "" : "s",
                           page.shifts, page.shifts == 1 ? "" : "s");
    else
        document_paragraph(document, "%d step%s.", count, count == 1 ? "" : "s");
}
