/* A routine as `doall check` calls it. The driver is Fortran, so that gfortran itself arranges
 * descriptors, hidden lengths and results, for the translation as it does for the original. */
#include "backend/check/routine.h"

#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

enum { DEEPEST_CALL = 4 };

static const Entry *heading_of(const Unit *unit)
{
    return unit->entries->pdata[0];
}

static bool is_plain(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && symbol->type.base != TYPE_DERIVED &&
           !symbol_is_dynamic(symbol) && symbol->rank <= MOST_RANK;
}

/* A made-up call must not touch the user's files, and cannot be compared if it reads a clock. */
static bool reaches_outside(const Stmt *stmt)
{
    if (stmt->kind == STMT_CALL && stmt->value->kind == EXPR_INTRINSIC)
        return stmt->value->intrinsic < INTRINSIC_ALLOCATE &&
               stmt->value->intrinsic != INTRINSIC_FLUSH &&
               stmt->value->intrinsic != INTRINSIC_EXIT &&
               !intrinsic_is_pure(stmt->value->intrinsic);
    return stmt->kind == STMT_IO && stmt->io.kind == IO_OPEN;
}

/* The unit, and all that it may call. */
static GPtrArray *units_reached(Arena *arena, const Facts *facts, const Unit *unit)
{
    GPtrArray *reached = arena_list(arena);

    g_ptr_array_add(reached, (void *)unit);
    for (guint i = 0; i < reached->len; i++) {
        const GPtrArray *symbols = ((const Unit *)reached->pdata[i])->symbols;

        for (guint j = 0; j < symbols->len; j++)
            if (facts_callee(facts, symbols->pdata[j]))
                list_include(reached, facts_callee(facts, symbols->pdata[j]));
    }
    return reached;
}

const char *routine_refusal(Arena *arena, const Facts *facts, const Unit *unit)
{
    const Entry *heading = heading_of(unit);
    const Symbol *result = heading->result;

    if (unit->file_scope || (unit->host && unit->host->kind != UNIT_MODULE))
        return "only its host or its module can call it";
    if (heading->interoperable)
        return "it is BIND(C)";
    if (result && (!is_plain(result) || result->rank > 0 || result->type.base == TYPE_CHARACTER))
        return "its result is not one number";
    for (guint i = 0; i < heading->dummies->len; i++) {
        const Symbol *dummy = heading->dummies->pdata[i];

        if (!dummy)
            return "it has an alternate return";
        if (!is_plain(dummy) || dummy->result)
            return arena_printf(arena, "no value can be made up for %s", dummy->name);
    }

    const GPtrArray *reached = units_reached(arena, facts, unit);

    for (guint i = 0; i < reached->len; i++) {
        const Stmt *stmt = block_find(((const Unit *)reached->pdata[i])->body, reaches_outside);

        if (stmt)
            return arena_printf(arena, "it may open a file, or ask the system, at %s:%d",
                                span_path(stmt->span), span_line(stmt->span));
    }
    return NULL;
}

/* ---- How large a case may be ---- */

static int depth_of(const Facts *facts, const Unit *unit, int calls)
{
    int depth = 0;

    for (guint i = 0; calls < DEEPEST_CALL && i < unit->symbols->len; i++) {
        const Unit *callee = facts_callee(facts, unit->symbols->pdata[i]);

        if (callee && callee != unit)
            depth = MAX(depth, depth_of(facts, callee, calls + 1));
    }
    return depth + block_depth(unit->body);
}

typedef struct {
    const Symbol *counter; /* of a loop whose length is not constant */
    int64_t most;
} Capacity;

static bool note_extents(const Expr *expr, void *data)
{
    Capacity *capacity = data;

    for (int i = 0; expr->kind == EXPR_ELEMENT && i < expr->count; i++) {
        const Expr *upper = expr->symbol->dimensions ? expr->symbol->dimensions[i].upper : NULL;
        int64_t extent = 0;

        /* A dummy that ends at 1 may have any size. One element is left for A(I+1). */
        if (upper && expr_mentions(expr->operands[i], capacity->counter) &&
            expr_integer_value(upper, &extent) && extent > 1)
            capacity->most = MIN(capacity->most, extent - 1);
    }
    return true;
}

static bool note_subscripts(Stmt *stmt, void *capacity)
{
    stmt_walk_exprs(stmt, note_extents, capacity);
    return true;
}

static bool note_loop(Stmt *stmt, void *data)
{
    Capacity *capacity = data;

    if (stmt->kind == STMT_DO && !(expr_is_integer_constant(stmt->loop.first) &&
                                   expr_is_integer_constant(stmt->loop.last))) {
        capacity->counter = stmt->loop.variable;
        block_walk(stmt->loop.body, note_subscripts, capacity);
    }
    return true;
}

Routine *routine_new(Arena *arena, const Facts *facts, const Unit *unit, int number)
{
    const Entry *heading = heading_of(unit);
    Capacity capacity = {NULL, INT64_MAX};
    Routine routine = {unit, unit->name, arena_printf(arena, "doall_driver_%d", number),
                       arena_list(arena), .depth = depth_of(facts, unit, 0)};

    list_include_all(routine.variables, heading->dummies);
    if (heading->result)
        g_ptr_array_add(routine.variables, (void *)heading->result);
    routine.passed = routine.variables->len;
    for (guint i = 0; i < unit->symbols->len; i++) {
        Symbol *symbol = unit->symbols->pdata[i];

        if (symbol_in_common(symbol) && !symbol->storage->owner && !symbol->storage->overlaid &&
            is_plain(symbol) && !symbol->threadprivate)
            g_ptr_array_add(routine.variables, symbol);
        if (symbol->dummy)
            routine.depth = MAX(routine.depth, symbol->rank);
    }
    block_walk(unit->body, note_loop, &capacity);
    routine.most_size = capacity.most;
    return arena_copy(arena, &routine, sizeof routine);
}

/* ---- The driver ---- */

static void write_type(GString *out, Type type, const char *length)
{
    static const char *const names[] = {[TYPE_INTEGER] = "integer",
                                        [TYPE_REAL] = "real",
                                        [TYPE_COMPLEX] = "complex",
                                        [TYPE_LOGICAL] = "logical"};

    if (type.base == TYPE_CHARACTER)
        g_string_append_printf(out, "character(len=%s)", length);
    else
        g_string_append_printf(out, "%s(%d)", names[type.base], type.kind);
}

static void write_colons(GString *out, int rank)
{
    for (int i = 0; i < rank; i++)
        g_string_append(out, i == 0 ? "(:" : ",:");
    g_string_append(out, rank > 0 ? ")\n" : "\n");
}

static void write_arguments(GString *out, guint count)
{
    g_string_append_c(out, '(');
    for (guint i = 0; i < count; i++)
        g_string_append_printf(out, "%sdoall_%u", i > 0 ? ", &\n" : "", i + 1);
    g_string_append(out, ")\n");
}

static void write_interface(GString *out, const Entry *heading)
{
    g_string_append(out, "interface\n");
    if (heading->result)
        write_type(out, heading->result->type, NULL);
    g_string_append_printf(out, " %s %s", heading->result ? "function" : "subroutine",
                           heading->name);
    write_arguments(out, heading->dummies->len);
    for (guint i = 0; i < heading->dummies->len; i++) {
        const Symbol *dummy = heading->dummies->pdata[i];

        write_type(out, dummy->type, "*");
        g_string_append_printf(out, "%s%s :: doall_%u%s", dummy->by_value ? ", value" : "",
                               dummy->optional ? ", optional" : "", i + 1,
                               dummy->rank > 0 && !dummy->assumed_shape ? "(*)" : "");
        write_colons(out, dummy->assumed_shape ? dummy->rank : 0);
    }
    g_string_append(out, "end\nend interface\n");
}

void routine_write_driver(GString *out, const Routine *routine)
{
    const Unit *unit = routine->unit;
    const Entry *heading = heading_of(unit);

    g_string_append_printf(out,
                           "subroutine %s(doall_places, doall_shapes) bind(c)\n"
                           "use iso_c_binding, only: c_ptr, c_f_pointer\n",
                           routine->driver);
    if (unit->host)
        g_string_append_printf(out, "use %s, only: %s\n", unit->host->name, heading->name);
    else
        write_interface(out, heading);
    g_string_append_printf(out, "type(c_ptr) doall_places(*)\ninteger(8) doall_shapes(%d,*)\n",
                           MOST_RANK + 1);
    for (guint i = 1; i <= routine->passed; i++) {
        const Symbol *variable = routine->variables->pdata[i - 1];
        g_autofree char *length = g_strdup_printf("doall_shapes(%d,%u)", MOST_RANK + 1, i);

        write_type(out, variable->type, length);
        g_string_append_printf(out, ", pointer%s :: doall_%u", variable->rank ? ", contiguous" : "",
                               i);
        write_colons(out, variable->rank);
    }
    for (guint i = 1; i <= routine->passed; i++) {
        int rank = ((const Symbol *)routine->variables->pdata[i - 1])->rank;

        g_string_append_printf(out, "call c_f_pointer(doall_places(%u), doall_%u", i, i);
        if (rank > 0)
            g_string_append_printf(out, ", doall_shapes(:%d,%u)", rank, i);
        g_string_append(out, ")\n");
    }
    if (heading->result)
        g_string_append_printf(out, "doall_%u = %s", routine->passed, heading->name);
    else
        g_string_append_printf(out, "call %s", heading->name);
    write_arguments(out, heading->dummies->len);
    g_string_append(out, "flush(6)\nend\n");
}
