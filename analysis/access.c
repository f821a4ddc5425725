/* What statements read and write. */
#include "analysis/access.h"

#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/print.h"
#include "frontend/walk.h"

#include <string.h>

typedef struct {
    const Stmt *stmt;
    AccessVisitor *visit;
    void *data;
    const Symbol *function; /* the statement function whose body is being read, or NULL */
    const Expr *call;       /* with `effect`, for an argument */
    const ArgumentEffect *effect;
    bool keeps_place; /* the dummy is no POINTER or ALLOCATABLE */
} Walker;

typedef enum { MAY_READ = 1, MAY_WRITE = 2, SURELY = 4 } Use;

static void report(const Walker *walker, const Symbol *variable, const Expr *expr, Use use)
{
    if (variable->kind != SYMBOL_VARIABLE ||
        (walker->function && list_has(walker->function->members, variable)))
        return;

    Access access = {.variable = variable, .stmt = walker->stmt};

    if (!walker->function) {
        access.expr = expr;
        access.call = walker->call;
        access.effect = walker->effect;
        access.certain = use & SURELY;
    }
    if (use & MAY_READ)
        walker->visit(&access, walker->data);
    access.write = true;
    access.certain |= expr && access_fills(&access) && expr->kind == EXPR_NAME &&
                      variable->rank == 0 && access.effect->dummy->rank == 0 &&
                      type_equal(access.effect->dummy->type, variable->type);
    if (use & MAY_WRITE)
        walker->visit(&access, walker->data);
}

/* A store into an element leaves the array's bounds alone; what may allocate it anew does not. */
static void report_bounds(const Walker *walker, const Symbol *array, Use use)
{
    Walker implied = {.stmt = walker->stmt, .visit = walker->visit, .data = walker->data};

    for (guint i = 0; symbol_is_dynamic(array) && array->parts && i < array->parts->len; i++)
        if (symbol_is_bound(array->parts->pdata[i]))
            report(&implied, array->parts->pdata[i], NULL, use & ~SURELY);
}

static void report_all(const Walker *walker, const GPtrArray *variables, Use use)
{
    for (guint i = 0; i < variables->len; i++) {
        report(walker, variables->pdata[i], NULL, use);
        report_bounds(walker, variables->pdata[i], use & MAY_WRITE);
    }
}

/* The variable that a reference or a substring lies in; NULL for any other expression. */
static const Symbol *designated(const Expr *expr)
{
    if (expr->kind == EXPR_SUBSTRING)
        expr = expr->operands[0];
    return expr_is_reference(expr) ? expr->symbol : NULL;
}

static void evaluate(const Walker *walker, const Expr *expr);

/* What it takes to find an operand: its subscripts, or its value if it is not a variable. */
static void locate(const Walker *walker, const Expr *expr)
{
    if (!designated(expr)) {
        evaluate(walker, expr);
        return;
    }
    for (int i = 0; i < expr->count; i++)
        (expr->kind == EXPR_SUBSTRING && i == 0 ? locate : evaluate)(walker, expr->operands[i]);
}

static void touch(const Walker *walker, const Expr *expr, Use use)
{
    const Symbol *variable = designated(expr);

    if (variable && variable->kind == SYMBOL_NAMELIST)
        report_all(walker, variable->members, use & ~SURELY);
    else if (variable && (expr->kind == EXPR_WHOLE || expr->kind == EXPR_SECTION))
        report(walker, variable, expr, use & ~SURELY);
    else if (variable)
        report(walker, variable, expr, use);
    if (expr->kind == EXPR_WHOLE)
        report_bounds(walker, variable, walker->keeps_place ? use & MAY_READ : use);
}

static void use_operand(const Walker *walker, const Expr *expr, Use use)
{
    locate(walker, expr);
    touch(walker, expr, use);
}

bool argument_keeps_place(const Expr *call, int index)
{
    const Entry *interface = call->kind == EXPR_CALL ? call->symbol->interface : NULL;
    const Symbol *dummy =
        interface && index < (int)interface->dummies->len ? interface->dummies->pdata[index] : NULL;

    return dummy && !symbol_is_dynamic(dummy);
}

static void pass(const Walker *walker, const Expr *call, const Effects *effects, int index, Use use)
{
    Walker passing = *walker;

    passing.keeps_place = argument_keeps_place(call, index);
    if (effects && index < effects->count) {
        passing.call = call;
        passing.effect = &effects->arguments[index];
        use &= (passing.effect->read ? MAY_READ : 0) | (passing.effect->written ? MAY_WRITE : 0);
    }
    touch(&passing, call->operands[index], use);
}

/* A procedure does its work in any order, so every read is reported before any write. */
static void call(const Walker *walker, const Expr *expr, const Effects *effects)
{
    for (int i = 0; i < expr->count; i++)
        locate(walker, expr->operands[i]);
    for (Use use = MAY_READ; use <= MAY_WRITE; use++) {
        for (int i = 0; i < expr->count; i++)
            pass(walker, expr, effects, i, use);
        if (effects)
            report_all(walker, use == MAY_READ ? effects->reads : effects->writes, use);
    }
}

static bool calls_statement_function(const Expr *expr)
{
    return expr->kind == EXPR_CALL && expr->symbol->kind == SYMBOL_STATEMENT_FUNCTION;
}

static bool calls_procedure(const Expr *expr)
{
    return (expr->kind == EXPR_CALL && !calls_statement_function(expr)) ||
           (expr->kind == EXPR_INTRINSIC && !intrinsic_is_pure(expr->intrinsic));
}

bool operand_is_address(const Expr *expr, int index)
{
    return expr->kind == EXPR_INTRINSIC && index < 4 &&
           (expr->intrinsic == INTRINSIC_APART || expr->intrinsic == INTRINSIC_ROWS_APART ||
            expr->intrinsic == INTRINSIC_BYTE_RANGE);
}

/* These set or read where an object lies, and read no value of it. */
static bool manages_memory(const Walker *walker, const Expr *expr)
{
    bool asks = expr->intrinsic == INTRINSIC_ALLOCATED;

    if (!asks && expr->intrinsic != INTRINSIC_ALLOCATE && expr->intrinsic != INTRINSIC_DEALLOCATE)
        return false;
    for (int i = 1; i < expr->count; i++)
        evaluate(walker, expr->operands[i]);
    locate(walker, expr->operands[0]);
    if (asks)
        report_bounds(walker, expr->operands[0]->symbol, MAY_READ);
    else
        touch(walker, expr->operands[0], MAY_WRITE);
    return true;
}

static void evaluate(const Walker *walker, const Expr *expr)
{
    if (expr->kind == EXPR_INTRINSIC && manages_memory(walker, expr))
        return;
    if (calls_procedure(expr)) {
        call(walker, expr, expr->kind == EXPR_CALL ? expr->symbol->effects : NULL);
    } else if (expr->kind != EXPR_CALL && designated(expr)) {
        use_operand(walker, expr, MAY_READ | SURELY);
    } else {
        for (int i = 0; i < expr->count; i++)
            use_operand(walker, expr->operands[i],
                        operand_is_address(expr, i) ? MAY_READ : MAY_READ | SURELY);
    }
    if (calls_statement_function(expr)) {
        Walker inner = *walker;

        inner.function = expr->symbol;
        evaluate(&inner, expr->symbol->value);
    }
}

static void transfer(const Walker *walker, const Expr *item, Use use)
{
    if (item->kind != EXPR_IMPLIED_DO) {
        use_operand(walker, item, use);
        return;
    }
    for (int i = 0; i < 3; i++)
        evaluate(walker, item->operands[i]);
    report(walker, item->symbol, NULL, MAY_WRITE | SURELY);
    for (int i = 3; i < item->count; i++)
        transfer(walker, item->operands[i], use);
}

static Use specifier_use(IoKind kind, const IoSpecifier *specifier)
{
    static const char *const results[] = {"IOSTAT", "IOMSG", "SIZE", "NEWUNIT", NULL};
    static const char *const questions[] = {"UNIT", "FILE", NULL};
    const char *keyword = specifier->keyword;
    bool internal_file =
        strcmp(keyword, "UNIT") == 0 && specifier->value->type.base == TYPE_CHARACTER;

    if (g_strv_contains(results, keyword) || (kind == IO_WRITE && internal_file) ||
        (kind == IO_INQUIRE && !g_strv_contains(questions, keyword)) ||
        (kind == IO_READ && strcmp(keyword, "NML") == 0))
        return MAY_WRITE;
    return MAY_READ;
}

/* No input is sure to be stored: a record may hold a null value, or end early. */
static void input_output(const Walker *walker, const Stmt *stmt)
{
    for (int i = 0; i < stmt->io.specifier_count; i++) {
        const IoSpecifier *specifier = &stmt->io.specifiers[i];

        if (specifier->value)
            use_operand(walker, specifier->value, specifier_use(stmt->io.kind, specifier));
    }
    for (int i = 0; i < stmt->io.item_count; i++)
        transfer(walker, stmt->io.items[i],
                 stmt->io.kind == IO_READ ? MAY_WRITE : MAY_READ | SURELY);
}

static bool evaluate_whole(const Expr *expr, void *data)
{
    evaluate(data, expr);
    return false;
}

void stmt_walk_accesses(const Stmt *stmt, AccessVisitor *visit, void *data)
{
    Walker walker = {.stmt = stmt, .visit = visit, .data = data};

    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_ASSIGN_LABEL) {
        evaluate(&walker, stmt->assign.value);
        use_operand(&walker, stmt->assign.target, MAY_WRITE | SURELY);
    } else if (stmt->kind == STMT_IO) {
        input_output(&walker, stmt);
    } else {
        stmt_walk_exprs(stmt, evaluate_whole, &walker);
    }
    if (stmt->kind == STMT_DO)
        report(&walker, stmt->loop.variable, NULL, MAY_WRITE | SURELY);
}

void expr_walk_accesses(const Expr *expr, AccessVisitor *visit, void *data)
{
    evaluate(&(Walker){.visit = visit, .data = data}, expr);
}

Span access_span(const Access *access)
{
    return access->expr ? access->expr->span : access->stmt->span;
}

const char *access_text(Arena *arena, const Access *access)
{
    return access->expr ? fortran_expr(arena, access->expr) : access->variable->name;
}

const char *access_spelling(Arena *arena, const Access *access)
{
    Span span = access->expr ? access->expr->span : (Span){0};
    const char *name = symbol_root(access->variable)->name, *written = span_text(arena, span);
    char *text = arena_alloc(arena, strlen(written) + 1), *end = text;

    for (const char *at = written; *at; at++)
        if (!g_ascii_isspace(*at))
            *end++ = g_ascii_toupper(*at);

    /* Constants keep their case, and an inlined routine has other names. */
    bool faithful = g_str_has_prefix(text, name) && !g_ascii_isalnum(text[strlen(name)]) &&
                    !strpbrk(text, "'\"") && span.end <= span_whole_line(span).end;

    return faithful ? text : access_text(arena, access);
}

bool access_overwrites(const Access *access)
{
    return access->write && access->certain && (!access->expr || access->expr->kind == EXPR_NAME);
}

/* A function may go uncalled where the value of its expression is known without it. */
bool access_fills(const Access *access)
{
    return access->write && access->effect && access->effect->filled && access->stmt &&
           access->stmt->kind == STMT_CALL && access->stmt->value == access->call;
}

/* ---- Whole blocks ---- */

static bool walk_statement(Stmt *stmt, void *data)
{
    const Walker *walker = data;

    stmt_walk_accesses(stmt, walker->visit, walker->data);
    return true;
}

void block_walk_accesses(Block block, AccessVisitor *visit, void *data)
{
    block_walk(block, walk_statement, &(Walker){.visit = visit, .data = data});
}

static void append_access(const Access *access, void *data)
{
    g_array_append_vals(data, access, 1);
}

GArray *accesses_of(Arena *arena, Block block)
{
    GArray *accesses = arena_array(arena, sizeof(Access));

    block_walk_accesses(block, append_access, accesses);
    return accesses;
}

typedef struct {
    bool write;
    GPtrArray *variables;
    GHashTable *seen;
} VariableList;

static void list_variable(const Access *access, void *data)
{
    VariableList *list = data;

    if (access->write == list->write && g_hash_table_add(list->seen, (void *)access->variable))
        g_ptr_array_add(list->variables, (void *)access->variable);
}

static GPtrArray *variables_accessed(Arena *arena, Block block, bool write)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    VariableList list = {write, arena_list(arena), seen};

    block_walk_accesses(block, list_variable, &list);
    return list.variables;
}

GPtrArray *variables_read(Arena *arena, Block block)
{
    return variables_accessed(arena, block, false);
}

GPtrArray *variables_written(Arena *arena, Block block)
{
    return variables_accessed(arena, block, true);
}

/* ---- Questions ---- */

static bool find_impurity(const Expr *expr, void *data)
{
    bool *impure = data;
    const Symbol *variable = designated(expr);

    *impure |= calls_procedure(expr) || (variable && variable->is_volatile);
    if (calls_statement_function(expr))
        expr_walk(expr->symbol->value, find_impurity, impure);
    return !*impure;
}

static bool find_made_up(const Expr *expr, void *found)
{
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT)
        *(bool *)found |= expr->symbol->made || expr->symbol->temporary ||
                          (expr->symbol->part && expr->symbol->part->kind == PART_STRIDE);
    return true;
}

bool expr_is_in_source(const Expr *expr)
{
    bool found = false;

    expr_walk(expr, find_made_up, &found);
    return !found;
}

bool expr_is_pure(const Expr *expr)
{
    bool impure = false;

    expr_walk(expr, find_impurity, &impure);
    return !impure;
}

typedef struct {
    const GPtrArray *written;
    bool varies;
} Invariance;

static void find_variation(const Access *access, void *data)
{
    Invariance *invariance = data;

    for (guint i = 0; i < invariance->written->len; i++)
        invariance->varies |= variables_overlap(access->variable, invariance->written->pdata[i]);
}

bool expr_is_invariant(const Expr *expr, const GPtrArray *written)
{
    Invariance invariance = {written, false};

    expr_walk_accesses(expr, find_variation, &invariance);
    return !invariance.varies && expr_is_pure(expr);
}

typedef struct {
    bool memory_counts;
    bool found;
} SideEffects;

static bool find_side_effect(const Expr *expr, void *data)
{
    SideEffects *search = data;
    const Symbol *variable = designated(expr);

    if (expr->kind == EXPR_INTRINSIC &&
        (expr->intrinsic == INTRINSIC_ALLOCATED ||
         (expr->intrinsic >= INTRINSIC_ALLOCATE && expr->intrinsic <= INTRINSIC_IS_CONTIGUOUS)))
        search->found |= search->memory_counts;
    else if (calls_procedure(expr))
        search->found |=
            expr->kind != EXPR_CALL || !expr->symbol->effects || expr->symbol->effects->opaque;
    else if (calls_statement_function(expr))
        expr_walk(expr->symbol->value, find_side_effect, search);
    search->found |= variable && variable->is_volatile;
    return !search->found;
}

static bool has_side_effects(const Stmt *stmt, bool memory_counts)
{
    SideEffects search = {memory_counts, stmt->kind == STMT_IO || stmt->kind == STMT_STOP ||
                                             stmt->kind == STMT_ERROR_STOP ||
                                             stmt->kind == STMT_PAUSE ||
                                             (stmt->kind == STMT_OPENMP && !stmt->openmp->planned)};

    stmt_walk_exprs(stmt, find_side_effect, &search);
    return search.found;
}

bool stmt_has_side_effects(const Stmt *stmt)
{
    return has_side_effects(stmt, true);
}

bool stmt_acts_beyond_variables(const Stmt *stmt)
{
    return has_side_effects(stmt, false);
}
