/* The first rank runs the statement, with windows on the distributed arrays in it, and then tells
 * the others what it has stored in plain variables and where it is to branch. */
#include "backend/mpi/speaker.h"

#include "backend/mpi/extrinsic.h"
#include "backend/mpi/note.h"
#include "backend/mpi/window.h"

#include <string.h>

bool intrinsic_is_spoken(Intrinsic intrinsic)
{
    return !intrinsic_is_pure(intrinsic) && intrinsic < INTRINSIC_ALLOCATE &&
           intrinsic != INTRINSIC_LOC && intrinsic != INTRINSIC_CLOSURE &&
           intrinsic != INTRINSIC_COPY_BYTES && intrinsic != INTRINSIC_ALLOCATED &&
           intrinsic != INTRINSIC_EXIT && intrinsic != INTRINSIC_ABORT;
}

/* ---- The items of a list, as statements ---- */

typedef void ItemAction(Spmd *spmd, const Stmt *stmt, const Expr *item, Block *out);

static void for_each_item(Spmd *spmd, const Stmt *stmt, const Expr *const *items, int count,
                          ItemAction *act, Block *out)
{
    for (int i = 0; i < count; i++) {
        const Expr *item = items[i];
        Block body = NO_STATEMENTS;

        if (item->kind != EXPR_IMPLIED_DO) {
            act(spmd, stmt, item, out);
            continue;
        }
        for_each_item(spmd, stmt, item->operands + 3, item->count - 3, act, &body);
        if (body.count > 0)
            add_stmt(spmd, out,
                     stmt_do(spmd->arena, NULL,
                             (Loop){item->symbol, item->operands[0], item->operands[1],
                                    item->operands[2], .body = body}));
    }
}

static Stmt *with_items(Spmd *spmd, const Stmt *stmt, const Expr *const *items, int count)
{
    Stmt *made = stmt_rewrite(spmd->arena, stmt, NULL, NULL);

    made->label = 0;
    made->comments = NULL;
    if (stmt->kind == STMT_IO) {
        made->io.items = arena_copy(spmd->arena, items, sizeof *items * count);
        made->io.item_count = count;
    }
    return made;
}

static void transfer_alone(Spmd *spmd, const Stmt *stmt, const Expr *item, Block *out)
{
    Stmt *alone = with_items(spmd, stmt, &item, 1);

    alone->io.specifier_count = 0;
    add_stmt(spmd, out, alone);
}

/* The statement with its implied DOs as loops, whose bounds the windows follow. */
static Block spelt_out(Spmd *spmd, const Stmt *stmt)
{
    Block block = block_of(spmd->arena, with_items(spmd, stmt, &(const Expr *){NULL}, 0));

    if (stmt->kind == STMT_IO)
        for_each_item(spmd, stmt, stmt->io.items, stmt->io.item_count, transfer_alone, &block);
    return block;
}

/* A function may keep a state, or wait for the other ranks, so they call it too. */
static void call_functions(Spmd *spmd, const Stmt *stmt, const Expr *item, Block *out)
{
    if (item->kind == EXPR_CALL && is_extrinsic(item))
        diagnose_error(
            spmd->diagnostics, item->span,
            "an EXTRINSIC function is not supported here; assign its value to a variable first");
    if (item->kind == EXPR_CALL && item->symbol->kind == SYMBOL_PROCEDURE &&
        !item->symbol->in_runtime) {
        Type type = item->type;

        if (type.base == TYPE_CHARACTER)
            type.length = number(spmd, 1);
        add_set(spmd, out, made_variable(spmd, "UNUSED", "", type), item);
    } else if (item->kind == EXPR_CALL && item->symbol->kind == SYMBOL_STATEMENT_FUNCTION) {
        call_functions(spmd, stmt,
                       statement_function_value(spmd->arena, item->symbol, item->operands), out);
    } else {
        for (int i = 0; i < item->count; i++)
            call_functions(spmd, stmt, item->operands[i], out);
    }
}

static Block silent_part(Spmd *spmd, const Stmt *stmt)
{
    Block block = NO_STATEMENTS;

    for (int i = 0; stmt->kind == STMT_IO && i < stmt->io.specifier_count; i++)
        if (stmt->io.specifiers[i].value)
            call_functions(spmd, stmt, stmt->io.specifiers[i].value, &block);
    if (stmt->kind == STMT_IO)
        for_each_item(spmd, stmt, stmt->io.items, stmt->io.item_count, call_functions, &block);
    return block;
}

/* ---- Telling the others ---- */

static void tell_item(Spmd *spmd, G_GNUC_UNUSED const Stmt *stmt, const Expr *item, Block *out)
{
    bool whole = item->kind == EXPR_WHOLE || (item->kind == EXPR_NAME && item->symbol->rank > 0);

    if (expr_is_mapped(item))
        return;
    if (item->type.record && item->type.record->owns_memory)
        diagnose_error(
            spmd->diagnostics, spmd->span,
            "with --mpi, this input to %s is not supported; read into plain variables first",
            item->symbol->name);
    else if (whole && !item->symbol->dimensions[item->symbol->rank - 1].upper)
        diagnose_error(
            spmd->diagnostics, spmd->span,
            "with --mpi, this needs the size of %s, which is assumed; declare its last bound",
            item->symbol->name);
    else if (whole || item->kind == EXPR_SECTION)
        emit(spmd, out, "hpf_tell_array", whole ? all_of(spmd, item) : item, NULL);
    else
        emit(spmd, out, "hpf_tell", item, size_in_bytes(spmd, item), NULL);
}

static void tell_variable(Spmd *spmd, const Symbol *variable, Block *out)
{
    if (variable->part && variable->rank > symbol_own_rank(variable))
        variable = symbol_root(variable);
    tell_item(spmd, NULL, name_expr(spmd, variable), out);
}

static bool item_writes(const Expr *item, const Symbol *variable)
{
    const Expr *target = item->kind == EXPR_SUBSTRING ? item->operands[0] : item;
    bool writes = item->kind != EXPR_IMPLIED_DO && target->symbol == variable;

    for (int i = 3; item->kind == EXPR_IMPLIED_DO && i < item->count; i++)
        writes |= item_writes(item->operands[i], variable);
    return writes;
}

/* Whether going through the items again finds the places that the READ found. */
static bool can_retrace(Spmd *spmd, const Stmt *stmt)
{
    for (int i = 0; i < stmt->io.item_count; i++) {
        const GPtrArray *needed = variables_read(
            spmd->arena, block_of(spmd->arena, with_items(spmd, stmt, &stmt->io.items[i], 1)));

        for (guint k = 0; k < needed->len; k++)
            for (int later = i; later < stmt->io.item_count; later++)
                if (item_writes(stmt->io.items[later], needed->pdata[k]) ||
                    (symbol_is_mapped(needed->pdata[k]) && later == i))
                    return false;
        if (!expr_is_pure(stmt->io.items[i]))
            return false;
    }
    return true;
}

/* What a function stores, every rank has seen for itself. */
static const Expr *without_call(const Expr *expr, void *spmd)
{
    return expr->kind == EXPR_CALL ? number(spmd, 0) : NULL;
}

static void tell_results(Spmd *spmd, const Stmt *stmt, Block *out)
{
    Arena *arena = spmd->arena;
    bool retraces = stmt->kind == STMT_IO && stmt->io.kind == IO_READ && can_retrace(spmd, stmt);
    const GArray *accesses =
        accesses_of(arena, block_of(arena, stmt_rewrite(arena, stmt, without_call, spmd)));
    GPtrArray *told = arena_list(spmd->arena);

    if (retraces)
        for_each_item(spmd, stmt, stmt->io.items, stmt->io.item_count, tell_item, out);
    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        bool is_item = false;

        for (int k = 0;
             stmt->kind == STMT_IO && stmt->io.kind == IO_READ && k < stmt->io.item_count; k++)
            is_item |= item_writes(stmt->io.items[k], access->variable);
        if (!access->write || (retraces && is_item) || list_has(told, access->variable))
            continue;
        if (!is_item && access->expr && access->expr->kind != EXPR_NAME &&
            access->expr->count > 0 && !stmt_has_mapped(stmt) &&
            silent_part(spmd, stmt).count == 0) {
            tell_item(spmd, stmt, access->expr, out);
        } else {
            g_ptr_array_add(told, (void *)access->variable);
            tell_variable(spmd, access->variable, out);
        }
    }
}

/* ---- Branches ---- */

static Stmt *jump_to(Spmd *spmd, int label)
{
    Stmt *jump = stmt_new(spmd->arena, STMT_GOTO, NULL);

    jump->jump.labels = arena_copy(spmd->arena, &label, sizeof label);
    jump->jump.count = 1;
    return jump;
}

static void add_label(Spmd *spmd, Block *out, int label)
{
    add_stmt(spmd, out, stmt_new(spmd->arena, STMT_CONTINUE, NULL));
    out->items[out->count - 1]->label = label;
}

/* Has END=, EOR= and ERR= lead to statements after `stmt` that only record them. */
static const Symbol *divert_branches(Spmd *spmd, Stmt *stmt, Block *spoken, Block *branches)
{
    const Symbol *outcome = NULL;
    int done = spmd->last_label + 1;

    for (int i = 0; stmt->kind == STMT_IO && i < stmt->io.specifier_count; i++) {
        IoSpecifier *specifier = &stmt->io.specifiers[i];

        if (!specifier->value || specifier->value->kind != EXPR_LABEL ||
            strcmp(specifier->keyword, "FMT") == 0)
            continue;
        if (!outcome) {
            outcome = made_variable(spmd, "BRANCH", "", INTEGER_TYPE);
            spmd->last_label++;
        }

        Expr *diverted = arena_copy(spmd->arena, specifier->value, sizeof(Expr));
        const Expr *label = number(spmd, diverted->label);

        add_if(spmd, branches, expr_binary(spmd->arena, OP_EQ, name_expr(spmd, outcome), label),
               block_of(spmd->arena, jump_to(spmd, diverted->label)), NO_STATEMENTS);
        diverted->label = ++spmd->last_label;
        specifier->value = diverted;
        add_stmt(spmd, spoken, jump_to(spmd, done));
        add_label(spmd, spoken, diverted->label);
        add_set(spmd, spoken, outcome, label);
    }
    if (outcome)
        add_label(spmd, spoken, done);
    return outcome;
}

/* ---- The statement ---- */

static bool is_single_value(const Expr *item)
{
    return item->kind != EXPR_IMPLIED_DO &&
           (!expr_is_reference(item) || item->kind == EXPR_ELEMENT) &&
           item->type.base != TYPE_CHARACTER && item->type.base != TYPE_DERIVED;
}

/* Whether no item before this one can change its value, or be changed by it. */
static bool can_go_ahead(Spmd *spmd, const Stmt *stmt, int place)
{
    Block earlier = block_of(spmd->arena, with_items(spmd, stmt, stmt->io.items, place));
    const GPtrArray *changed = variables_written(spmd->arena, earlier);
    const GPtrArray *needed = variables_read(
        spmd->arena, block_of(spmd->arena, with_items(spmd, stmt, &stmt->io.items[place], 1)));

    for (guint i = 0; i < changed->len; i++)
        if (list_has(needed, changed->pdata[i]))
            return false;
    return silent_part(spmd, earlier.items[0]).count == 0;
}

/* Single values for output are fetched first, so that they need no window between them. */
static Stmt *with_values_prepared(Spmd *spmd, const Stmt *stmt, Preparation *prepare, Block *out)
{
    Stmt *made =
        with_items(spmd, stmt, stmt->io.items, stmt->kind == STMT_IO ? stmt->io.item_count : 0);

    for (int i = 0; stmt->kind == STMT_IO && stmt->io.kind == IO_WRITE && i < stmt->io.item_count;
         i++) {
        const Expr *item = stmt->io.items[i];

        if (!is_single_value(item) || !(expr_has_mapped(item) || expr_has(item, EXPR_CALL)) ||
            !can_go_ahead(spmd, made, i))
            continue;

        const Symbol *value = made_variable(spmd, "ITEM", "", item->type);

        note_elements(spmd, with_items(spmd, stmt, &item, 1));
        add_set(spmd, out, value, prepare(spmd, item, out));
        made->io.items[i] = name_expr(spmd, value);
    }
    return made;
}

static bool is_internal(const Stmt *stmt)
{
    const IoSpecifier *unit = stmt->kind == STMT_IO ? stmt_specifier(stmt, "UNIT") : NULL;

    return unit && unit->value && unit->value->type.base == TYPE_CHARACTER;
}

static void refuse_namelists(const Access *access, void *data)
{
    const Spmd *spmd = data;

    if (symbol_is_mapped(access->variable) && access->expr &&
        access->expr->symbol->kind == SYMBOL_NAMELIST)
        diagnose_error(spmd->diagnostics, spmd->span,
                       "distributed arrays in a NAMELIST, such as %s, are not supported",
                       access->variable->name);
}

static Block in_windows(Spmd *spmd, const Nest *nest, Block block)
{
    Block out = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        Stmt *made = stmt_in_windows(spmd, nest, block.items[i], NULL);

        for (int k = 0; stmt_block(made, k); k++)
            *stmt_block(made, k) = in_windows(spmd, nest, *stmt_block(made, k));
        add_stmt(spmd, &out, made);
    }
    return out;
}

void translate_spoken(Spmd *spmd, const Stmt *source, Preparation *prepare, Block *out)
{
    Stmt *stmt = with_values_prepared(spmd, source, prepare, out);
    Block spoken = block_of(spmd->arena, stmt), branches = NO_STATEMENTS, telling = NO_STATEMENTS;
    bool everywhere = is_internal(stmt), windowed = stmt_has_mapped(stmt);
    Block silent = everywhere ? NO_STATEMENTS : silent_part(spmd, stmt);
    const Symbol *outcome =
        everywhere && !windowed ? NULL : divert_branches(spmd, stmt, &spoken, &branches);
    Nest *nest =
        nest_new(spmd,
                 everywhere || (silent.count > 0 && stmt->io.kind != IO_READ) ? SHARING_EVERYWHERE
                                                                              : SHARING_FIRST,
                 stmt);

    stmt_walk_accesses(stmt, refuse_namelists, spmd);
    if (outcome)
        add_set(spmd, out, outcome, number(spmd, 0));
    if (windowed) {
        find_windows(spmd, nest, spelt_out(spmd, stmt), NULL);
        emit_description(spmd, nest, out);
        emit(spmd, out, "hpf_begin_together", NULL);
        spoken = in_windows(spmd, nest, spoken);
        silent = in_windows(spmd, nest, silent);
    }
    if (everywhere)
        block_append(spmd->arena, out, spoken);
    else
        add_if(spmd, out, runtime(spmd, LOGICAL_TYPE, "hpf_speaks", NULL), spoken, silent);
    if (windowed)
        emit_end(spmd, nest, out);
    if (!everywhere)
        tell_results(spmd, stmt, &telling);
    if (!everywhere && outcome)
        tell_variable(spmd, outcome, &telling);
    if (telling.count > 0)
        emit(spmd, &telling, "hpf_told", NULL);
    block_append(spmd->arena, out, telling);
    block_append(spmd->arena, out, branches);
}
