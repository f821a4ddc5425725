/* A unit's static functions: the planner's helpers, and statement functions. Whatever of the unit
 * a body turns out to use becomes an argument. */
#include "backend/c/outline.h"

#include "analysis/access.h"
#include "backend/c/declare.h"
#include "backend/c/literal.h"
#include "backend/c/names.h"
#include "backend/c/procedure.h"
#include "backend/c/record.h"
#include "backend/c/reference.h"
#include "backend/c/scope.h"
#include "backend/c/shape.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/walk.h"

#include <string.h>

typedef struct {
    const char *name;
    GPtrArray *captured;    /* of Binding: the arguments that come from the unit */
    const Symbol *returned; /* a helper's only result; or NULL */
} Outlined;

static Outlined *begin_static(CWriter *writer, const void *key, const char *name,
                              const Helper *helper)
{
    Outlined *outlined = NEW(writer->arena, Outlined);
    Function *function = c_function_new(writer, arena_string(writer->arena));

    *outlined = (Outlined){.name = name, .captured = arena_list(writer->arena)};
    g_hash_table_insert(writer->routine->outlined, (void *)key, outlined);
    function->caller = writer->function;
    function->helper = helper;
    function->usage = usage_of_helper(writer, helper);
    function->span = writer->function->span;
    function->depth = 1;
    writer->function = function;
    c_open_scope(writer, helper ? helper->locals : NULL);
    return outlined;
}

static bool may_be_restrict(const CWriter *writer, const Symbol *array, const GPtrArray *captured)
{
    if (!writer->function->helper || array->rank == 0 ||
        (array->storage && writer->function->usage->calls))
        return false;
    for (guint i = 0; i < captured->len; i++) {
        const Symbol *other = ((const Binding *)captured->pdata[i])->symbol;

        if (other != array && variables_overlap(array, other))
            return false;
    }
    return true;
}

static const char *parameter(CWriter *writer, const Binding *binding, const GPtrArray *captured)
{
    const Symbol *symbol = binding->symbol;
    const char *type = c_type(symbol->type);

    if (symbol->kind == SYMBOL_PROCEDURE)
        return c_concat(writer, c_procedure(writer, symbol)->name, " *", binding->name);
    if (binding->holder)
        return c_concat(writer, c_pointer_to(writer, c_object_type(writer, symbol)), binding->name);
    if (binding->home == HOME_RESULT)
        return c_concat(writer, type, " *", binding->pointer);
    if (binding->home == HOME_VALUE)
        return c_concat(writer, type, " ", binding->name);
    return c_concat(writer, use_of(writer->function->usage, symbol)->written ? "" : "const ", type,
                    may_be_restrict(writer, symbol, captured) ? " *restrict " : " *",
                    binding->name);
}

/* Scalars, then arrays, then their bounds, then results; `own` are not from the unit. */
static void capture(CWriter *writer, Outlined *outlined, const Scope *scope, const GPtrArray *own)
{
    static const Home order[] = {HOME_VALUE, HOME_POINTER, HOME_VALUE, HOME_RESULT};

    for (size_t pass = 0; pass < G_N_ELEMENTS(order); pass++) {
        for (guint i = 0; i < scope->bindings->len; i++) {
            Binding *binding = scope->bindings->pdata[i];
            const Symbol *owner = c_bound_owner(writer, binding->symbol);

            if (binding->home == order[pass] && (owner != NULL) == (pass == 2) &&
                !(own && list_has(own, owner ? owner : binding->symbol)))
                g_ptr_array_add(outlined->captured, binding);
        }
    }
}

/* Writes the function to `out`, with the captured arguments after `parameters`. */
static void end_static(CWriter *writer, const Outlined *outlined, const char *type,
                       GPtrArray *parameters, GString *out)
{
    Function *function = writer->function;
    const GString *body = function->text;

    for (guint i = 0; i < outlined->captured->len; i++)
        g_ptr_array_add(parameters, (void *)parameter(writer, outlined->captured->pdata[i],
                                                      outlined->captured));
    function->text = out;
    function->depth = 0;
    function->span = function->caller->span;
    function->marked = (Span){0};
    c_blank_line(writer);
    if (function->helper && function->helper->comment)
        c_comment(writer, function->helper->comment);
    c_line(writer, "static %s %s(%s)", type, outlined->name,
           parameters->len > 0 ? c_join(writer, parameters, ", ") : "void");
    g_string_append_printf(out, "{\n%s}\n", body->str);
    c_release_names(writer, 0);
    writer->function = function->caller;
}

static const char *argument_for(CWriter *writer, const Binding *binding)
{
    const Expr *name = expr_name(writer->arena, binding->symbol);

    if (binding->holder)
        return c_address_of(writer, c_own_place(writer, binding->symbol, true));
    if (binding->home == HOME_VALUE)
        return c_expr(writer, name);
    return binding->home == HOME_RESULT || name->type.record ? c_address(writer, name)
                                                             : c_base(writer, binding->symbol);
}

static const char *call_static(CWriter *writer, const Outlined *outlined, GPtrArray *arguments)
{
    for (guint i = 0; i < outlined->captured->len; i++) {
        g_ptr_array_add(arguments, (void *)argument_for(writer, outlined->captured->pdata[i]));
    }
    return c_concat(writer, outlined->name, "(", c_join(writer, arguments, ", "), ")");
}

/* ---- Helpers ---- */

/* One result is returned; several go through pointers. */
static GPtrArray *bind_results(CWriter *writer, const Helper *helper, Outlined *outlined)
{
    GPtrArray *results = arena_list(writer->arena);

    for (guint i = 0; helper->results && i < helper->results->len; i++) {
        const Symbol *result = helper->results->pdata[i];

        if (use_of(writer->function->usage, result)->written && result->type.base != TYPE_CHARACTER)
            g_ptr_array_add(results, c_bind_here(writer, result, HOME_RESULT));
    }
    for (guint i = 0; i < results->len; i++) {
        Binding *binding = results->pdata[i];

        binding->used = binding->read = true;
        if (results->len > 1) {
            binding->pointer = c_fresh_name(writer, c_concat(writer, binding->name, "_result"));
        } else {
            binding->home = HOME_VALUE;
            outlined->returned = binding->symbol;
        }
    }
    return results;
}

static const char *helper_name(CWriter *writer, const Helper *helper)
{
    const char *unit = c_lower(writer, writer->routine->unit->name);

    return c_static_name(writer, g_str_has_prefix(helper->name, unit)
                                     ? helper->name
                                     : c_concat(writer, unit, "_", helper->name));
}

static bool find_element(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_ELEMENT;
    return true;
}

static bool find_array_work(Stmt *stmt, void *found)
{
    stmt_walk_exprs(stmt, find_element, found);
    return true;
}

/* A loop that touches no array only keeps the books. */
static bool find_plain_loop(Stmt *stmt, void *found)
{
    if (stmt->kind != STMT_DO)
        return stmt->kind != STMT_HELPER;
    if (stmt->loop.marks && stmt->loop.marks->vector)
        return false;
    if (!block_has(stmt->loop.body, STMT_DO) && !block_has(stmt->loop.body, STMT_HELPER))
        block_walk(stmt->loop.body, find_array_work, found);
    return true;
}

static bool find_complex_product(const Expr *expr, void *found)
{
    *(bool *)found |=
        expr->kind == EXPR_BINARY && expr->type.base == TYPE_COMPLEX && expr->op > OP_SUBTRACT;
    return true;
}

static bool find_complex_work(Stmt *stmt, void *found)
{
    stmt_walk_exprs(stmt, find_complex_product, found);
    return stmt->kind != STMT_HELPER;
}

/* Sets the compiler's options for the helper that comes next. Where nothing may be fused, those of
 * the file serve. */
static void fence(CWriter *writer, const Helper *helper)
{
    Routine *routine = writer->routine;
    SimdKind simd = writer->plan_options->target->simd;
    bool left_to_compiler = simd == SIMD_NONE || simd == SIMD_OMP, complex_work = false;

    block_walk(helper->body, find_plain_loop, &left_to_compiler);
    block_walk(helper->body, find_complex_work, &complex_work);

    const char *macro = complex_work       ? "BEGIN_COMPLEX"
                        : left_to_compiler ? "BEGIN_AS_WRITTEN"
                                           : "BEGIN_VECTORIZED";

    if (!writer->plan_options->contract || g_strcmp0(routine->fence, macro) == 0)
        return;
    g_string_append_printf(routine->fast_forms, "%s%s\n",
                           routine->fence ? "\nEND_AS_WRITTEN\n" : "", macro);
    routine->fence = macro;
}

static const Outlined *write_helper(CWriter *writer, const Helper *helper)
{
    Outlined *outlined = begin_static(writer, helper, helper_name(writer, helper), helper);
    const Scope *scope = writer->function->scope;
    const GPtrArray *results = bind_results(writer, helper, outlined);

    c_block(writer, helper->body);
    for (guint i = 0; i < results->len && !outlined->returned; i++) {
        const Binding *binding = results->pdata[i];

        c_line(writer, "*%s = %s;", binding->pointer, binding->name);
    }
    c_close_scope(writer);
    if (outlined->returned)
        c_line(writer, "return %s;", ((const Binding *)results->pdata[0])->name);
    capture(writer, outlined, scope, NULL);
    fence(writer, helper);
    end_static(writer, outlined, outlined->returned ? c_type(outlined->returned->type) : "void",
               arena_list(writer->arena), writer->routine->fast_forms);
    return outlined;
}

void c_helper_statement(CWriter *writer, const Helper *helper)
{
    const Outlined *outlined = g_hash_table_lookup(writer->routine->outlined, helper);

    if (!outlined)
        outlined = write_helper(writer, helper);

    const char *call = call_static(writer, outlined, arena_list(writer->arena));

    if (outlined->returned)
        c_line(writer, "%s = %s;", c_variable(writer, outlined->returned), call);
    else
        c_line(writer, "%s;", call);
}

/* ---- Statement functions ---- */

/* A dummy hides the unit's variable of its name, unless another statement function may need it. */
static void bind_dummy(CWriter *writer, const Symbol *function, const Symbol *dummy, Home home)
{
    const char *name = c_unreserved(writer, c_lower(writer, dummy->name));

    c_set_name(writer, dummy,
               expr_has(function->value, EXPR_CALL) ? c_fresh_name(writer, name) : name);
    c_bind_here(writer, dummy, home);
}

/* `by_address` follows the ABI of external functions. */
static const Outlined *write_function(CWriter *writer, const Symbol *function, const char *name,
                                      bool by_address)
{
    Outlined *outlined = begin_static(writer, function, name, NULL);
    const Scope *scope = writer->function->scope;
    const GPtrArray *dummies = function->members;
    GPtrArray *parameters = arena_list(writer->arena), *lengths = arena_list(writer->arena);

    for (guint i = 0; i < dummies->len; i++) {
        const Symbol *dummy = dummies->pdata[i];

        bind_dummy(writer, function, dummy, by_address ? HOME_POINTER : HOME_VALUE);
        g_ptr_array_add(
            parameters,
            (void *)parameter(writer, c_bind_here(writer, dummy, HOME_VALUE), outlined->captured));
        if (dummy->type.base == TYPE_CHARACTER) {
            const Binding *length = c_bind_here(writer, c_hidden_length(writer, dummy), HOME_VALUE);

            g_ptr_array_add(lengths, (void *)c_concat(writer, "size_t ", length->name));
        }
    }
    g_ptr_array_extend(parameters, lengths, NULL, NULL);
    c_line(writer, "return %s;", c_expr(writer, function->value));
    c_close_prepared(writer, 1);
    c_close_scope(writer);
    capture(writer, outlined, scope, dummies);
    end_static(writer, outlined, c_type(function->value->type), parameters,
               writer->routine->statics);
    return outlined;
}

const char *c_statement_function_call(CWriter *writer, const Expr *call)
{
    const Outlined *outlined = g_hash_table_lookup(writer->routine->outlined, call->symbol);
    GPtrArray *arguments = arena_list(writer->arena);

    if (!outlined)
        outlined = write_function(writer, call->symbol, c_name(writer, call->symbol), false);
    for (int i = 0; i < call->count; i++)
        g_ptr_array_add(arguments, (void *)c_expr(writer, call->operands[i]));
    return call_static(writer, outlined, arguments);
}

const char *c_intrinsic_wrapper(CWriter *writer, const Symbol *intrinsic)
{
    const Outlined *outlined = g_hash_table_lookup(writer->routine->outlined, intrinsic);

    if (!outlined) {
        const char *stem = c_concat(writer, "intrinsic_", c_lower(writer, intrinsic->name));

        outlined = write_function(writer, intrinsic, c_static_name(writer, stem), true);
    }
    return outlined->name;
}
