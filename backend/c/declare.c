/* Declarations of local variables, each after those that its bounds need. */
#include "backend/c/declare.h"

#include "backend/c/initial.h"
#include "backend/c/library.h"
#include "backend/c/literal.h"
#include "backend/c/local.h"
#include "backend/c/names.h"
#include "backend/c/path.h"
#include "backend/c/record.h"
#include "backend/c/reference.h"
#include "backend/c/scope.h"
#include "backend/c/shape.h"
#include "backend/c/storage.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

#include <string.h>

const char *c_fixed_declarator(CWriter *writer, const Symbol *variable, const char *name,
                               const char *count)
{
    if (symbol_is_dynamic(variable))
        return c_declarator(writer, c_object_type(writer, variable), name);
    if (variable->rank > 0)
        name = c_concat(writer, name, "[",
                        count ? count : c_integer(writer, symbol_elements(variable), 4), "]");
    if (variable->type.base == TYPE_CHARACTER)
        name = c_concat(writer, name, "[", c_integer(writer, type_size(variable->type), 4), "]");
    return c_concat(writer, c_type(variable->type), " ", name);
}

/* ---- Variables ---- */

typedef struct {
    CWriter *writer;
    Scope *scope;
    bool own_copies;
    GPtrArray *released; /* of Binding */
} Declarer;

static void declare(Declarer *declarer, Binding *binding);

static bool declare_mentioned(const Expr *expr, void *data)
{
    Declarer *declarer = data;

    if (expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_LEN &&
        expr->operands[0]->kind == EXPR_NAME && expr->operands[0]->type.length)
        expr_walk(c_shape(declarer->writer, expr->operands[0]->symbol)->length, declare_mentioned,
                  declarer);
    if (expr_is_reference(expr)) {
        const Symbol *symbol = expr->symbol;

        while (symbol->part && !c_is_unpacked(declarer->writer, symbol))
            symbol = symbol->part->of;

        Binding *binding = c_bind(declarer->writer, symbol);
        const Shape *shape = c_shape(declarer->writer, symbol);

        for (int i = 0; i < symbol->rank && expr->count > 0 && !symbol_is_dynamic(symbol); i++) {
            expr_walk(shape->lower[i], declare_mentioned, declarer);
            expr_walk(shape->stride[i], declare_mentioned, declarer);
        }
        if (list_has(declarer->scope->bindings, binding))
            declare(declarer, binding);
    }
    return true;
}

/* An expression in a declaration, after the declarations that it needs. */
static const char *needed(Declarer *declarer, const Expr *expr)
{
    expr_walk(expr, declare_mentioned, declarer);
    return c_expr(declarer->writer, expr);
}

/* The dummies in `value` that some entry does not pass, joined by `&&`. */
static const char *maybe_absent(CWriter *writer, const Expr *value)
{
    const Unit *unit = writer->routine->unit;
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < unit->symbols->len && unit->entries->len > 1 && !writer->function->caller;
         i++) {
        const Symbol *symbol = unit->symbols->pdata[i];

        for (guint k = 0; k < unit->entries->len && symbol->dummy && expr_mentions(value, symbol);
             k++)
            if (!list_has(((const Entry *)unit->entries->pdata[k])->dummies, symbol))
                list_include(names, c_name(writer, symbol));
    }
    return c_join(writer, names, " && ");
}

static void declare_bound(Declarer *declarer, const Binding *binding)
{
    CWriter *writer = declarer->writer;
    const Expr *value = binding->symbol->value;
    const char *present = maybe_absent(writer, value);

    if (value->kind == EXPR_CONVERT && value->operands[0]->type.base == TYPE_INTEGER)
        value = value->operands[0];
    c_line(writer, present[0] ? "const %s %s = %s ? %s : 0;" : "const %s %s = %s%s;",
           c_type(binding->symbol->type), binding->name, present, needed(declarer, value));
}

static void declare_allocated(Declarer *declarer, const Binding *binding)
{
    CWriter *writer = declarer->writer;
    const Symbol *variable = binding->symbol;
    const Shape *shape = c_shape(writer, variable);
    const char *type = c_type(variable->type), *count = needed(declarer, shape->size);

    c_line(writer, "%s *const %s = allocate_local(%s, %s);", type, binding->name, count,
           shape->length ? needed(declarer, expr_plus(writer->arena, shape->length, 1))
                         : c_concat(writer, "sizeof(", type, ")"));
}

static void declare_holder(CWriter *writer, const Binding *binding, Lifetime lifetime)
{
    const Symbol *variable = binding->symbol;

    c_line(writer, "%s%s = %s;",
           lifetime != STATIC        ? ""
           : variable->threadprivate ? "static __thread "
                                     : "static ",
           c_fixed_declarator(writer, variable, binding->name, NULL),
           variable->rank > 0 || variable->deferred_length ? "{0}" : "NULL");
}

/* What the descriptor of an assumed-shape dummy holds: its elements, or one of its parts. */
static void declare_described(Declarer *declarer, const Binding *binding)
{
    CWriter *writer = declarer->writer;
    const Part *part = binding->symbol->part;
    const Symbol *array = part ? part->of : binding->symbol;
    const char *descriptor = c_name(writer, array), *value = c_concat(writer, descriptor, "->base");

    c_binding_of(writer, array)->described = true;
    if (part && part->kind == PART_STRIDE) {
        value = c_format(writer, "%s->axis[%d].stride", descriptor, part->dimension);
    } else if (part) {
        const Expr *below =
            expr_plus(writer->arena, c_shape(writer, array)->lower[part->dimension], -1);

        value = c_format(writer, "axis_extent(%s->axis[%d])", descriptor, part->dimension);
        if (!expr_is_integer(below, 0))
            value = c_concat(writer, needed(declarer, below), " + ", value);
    }
    if (writer->routine->unit->entries->len > 1)
        value = c_concat(writer, descriptor, " ? ", value, " : 0");
    c_line(writer, part ? "const %s %s = %s;" : "%s *const %s = %s;", c_type(binding->symbol->type),
           binding->name, value);
}

static bool is_constant_in_c(const Expr *expr)
{
    if (expr->kind == EXPR_INTRINSIC || (expr->kind == EXPR_BINARY && expr->op == OP_POWER))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!is_constant_in_c(expr->operands[i]))
            return false;
    return expr->type.kind == 4;
}

static void declare_fixed(Declarer *declarer, const Binding *binding, Lifetime lifetime)
{
    CWriter *writer = declarer->writer;
    const Symbol *variable = binding->symbol;
    const Expr *size = variable->rank > 0 ? c_shape(writer, variable)->size : NULL;
    const char *count = size && is_constant_in_c(size) ? c_expr(writer, size) : NULL;
    const char *value =
        lifetime == STATIC && variable->initial ? c_initial_value(writer, variable) : NULL;
    const char *class = variable->temporary && variable->rank > 0 ? "_Alignas(64) " : "";

    if (lifetime == STATIC && variable->threadprivate)
        class = "static __thread ";
    else if (lifetime == STATIC)
        class =
            value && !variable->is_volatile && !use_of(writer->function->usage, variable)->written
                ? "static const "
                : "static ";
    else if (!variable->temporary && symbol_bytes(variable) > 0 &&
             symbol_bytes(variable) <= LARGEST_ZEROED)
        value = "{0}";
    c_line(writer, "%s%s%s%s;", class, c_fixed_declarator(writer, variable, binding->name, count),
           value ? " = " : "", value ? value : "");
}

/* One that has a single element is a window on whatever follows it. */
static void declare_member_array(CWriter *writer, const Binding *binding)
{
    const Symbol *array = binding->symbol;
    const char *start = c_member(writer, array, true);

    if (symbol_elements(array) == 1)
        start = c_concat(writer, "unbounded(", start, ")");
    else if (array->type.base == TYPE_CHARACTER)
        start = c_concat(writer, "(char *)", start);
    c_line(writer, "%s *const %s = %s;", c_type(array->type), binding->name, start);
}

static bool is_plain_scalar(const Declarer *declarer, const Binding *binding)
{
    const Symbol *symbol = binding->symbol;

    return binding->home == HOME_LOCAL && symbol->kind == SYMBOL_VARIABLE && symbol->rank == 0 &&
           !c_bound_owner(declarer->writer, symbol) && symbol->type.base != TYPE_CHARACTER &&
           !symbol->type.record && !symbol_is_dynamic(symbol) && !symbol_is_bound(symbol) &&
           symbol->type.base != TYPE_NONE &&
           c_lifetime(declarer->writer, symbol, declarer->own_copies) == ON_STACK;
}

/* gfortran, which may compile the caller of an external procedure, keeps a deferred length apart
 * from its string. */
static void declare_borrowed(CWriter *writer, const Binding *binding)
{
    const Symbol *string = binding->symbol;
    const char *length = c_variable(writer, c_hidden_length(writer, string));

    c_line(writer, "%s(%s, %s, %s);", string->rank > 0 ? "BORROW_LENGTH" : "BORROW_STRING",
           c_unit_name(writer, c_concat(writer, binding->name, "_loan")), binding->name, length);
}

static bool is_described(const Declarer *declarer, const Symbol *symbol)
{
    return !declarer->own_copies &&
           (symbol_is_bound(symbol) ? symbol->part->of : symbol)->assumed_shape;
}

static void declare(Declarer *declarer, Binding *binding)
{
    CWriter *writer = declarer->writer;
    const Symbol *symbol = binding->symbol;
    const char *type = c_type(symbol->type);

    if (binding->declared || !binding->used || symbol->kind != SYMBOL_VARIABLE)
        return;
    binding->declared = true;
    if (binding->home == HOME_RESULT) {
        c_line(writer, "%s %s = *%s;", type, binding->name, binding->pointer);
    } else if (symbol->deferred_length && binding->home == HOME_POINTER && !declarer->own_copies &&
               !writer->routine->unit->host) {
        declare_borrowed(writer, binding);
    } else if (is_described(declarer, symbol)) {
        declare_described(declarer, binding);
    } else if (binding->home == HOME_STORAGE && symbol->rank > 0 && !symbol_is_dynamic(symbol) &&
               !c_is_global(symbol)) {
        declare_member_array(writer, binding);
    } else if (binding->home != HOME_LOCAL || symbol->type.base == TYPE_NONE) {
        return;
    } else if (c_bound_owner(writer, symbol)) {
        declare_bound(declarer, binding);
    } else if (is_plain_scalar(declarer, binding)) {
        c_line(writer, "%s %s = 0;", type, binding->name);
    } else {
        Lifetime lifetime = c_lifetime(writer, symbol, declarer->own_copies);

        if (c_needs_release(writer, symbol, declarer->own_copies))
            g_ptr_array_add(declarer->released, binding);
        if (symbol_is_dynamic(symbol))
            declare_holder(writer, binding, lifetime);
        else if (lifetime == ON_HEAP)
            declare_allocated(declarer, binding);
        else
            declare_fixed(declarer, binding, lifetime);
    }
}

/* A line for each type. They start at zero, so that no compiler suspects a path that reads one
 * before it is set. */
static void declare_scalars(Declarer *declarer)
{
    CWriter *writer = declarer->writer;
    const GPtrArray *bindings = declarer->scope->bindings;

    for (guint first = 0; first < bindings->len; first++) {
        Type type = ((const Binding *)bindings->pdata[first])->symbol->type;
        g_autoptr(GPtrArray) names = NULL;

        for (guint i = first; i < bindings->len; i++) {
            Binding *binding = bindings->pdata[i];

            if (!binding->declared && binding->used && is_plain_scalar(declarer, binding) &&
                type_equal(binding->symbol->type, type)) {
                names = names ? names : g_ptr_array_new();
                g_ptr_array_add(names, (void *)binding->name);
                binding->declared = true;
            } else if (i == first) {
                break;
            }
        }
        if (names)
            c_line(writer, type.base == TYPE_LOGICAL ? "%s %s = false;" : "%s %s = 0;",
                   c_type(type),
                   c_join(writer, names, type.base == TYPE_LOGICAL ? " = false, " : " = 0, "));
    }
}

/* ---- Constants ---- */

static void declare_constant(CWriter *writer, const Binding *binding, GPtrArray *enumerators)
{
    const Symbol *constant = binding->symbol;
    const Expr *value = constant->value;
    int64_t integer = 0;

    if (constant->type.base == TYPE_CHARACTER)
        c_line(writer, "static const char %s[] = %s;", binding->name,
               c_initial_string(writer, constant->type, value));
    else if (constant->type.kind == 4 && expr_integer_value(value, &integer))
        g_ptr_array_add(enumerators, (void *)c_concat(writer, binding->name, " = ",
                                                      c_integer(writer, integer, 4)));
    else
        c_line(writer, "const %s %s = %s;", c_type(constant->type), binding->name,
               c_expr(writer, value));
}

/* Constants, and the unions of EQUIVALENCE: what variables refer to. */
static void declare_foundations(CWriter *writer, const Scope *scope)
{
    g_autoptr(GPtrArray) enumerators = g_ptr_array_new();

    for (guint i = 0; i < scope->bindings->len; i++) {
        const Binding *binding = scope->bindings->pdata[i];

        if (binding->symbol->kind == SYMBOL_CONSTANT)
            declare_constant(writer, binding, enumerators);
        else if (binding->home == HOME_LOCAL && binding->symbol->type.base == TYPE_NONE)
            c_declare_overlay(writer, binding->symbol->storage, binding->name);
    }
    if (enumerators->len > 0)
        c_line(writer, "enum { %s };", c_join(writer, enumerators, ", "));
}

/* ---- The scope ---- */

/* A scalar that only one side of an `#if` names is unread on the other. */
static void find_conditional_uses(const CWriter *writer, const Scope *scope, const char *body)
{
    g_autoptr(GString) always = g_string_new(NULL);

    for (const char *part = body; part;) {
        const char *end = strstr(part, "#if ");

        g_string_append_len(always, part, end ? end - part : -1);
        part = end ? strstr(end, "#endif") : NULL;
    }
    for (guint i = 0; i < scope->bindings->len; i++) {
        Binding *binding = scope->bindings->pdata[i];

        if (binding->symbol->rank == 0 && !c_bound_owner(writer, binding->symbol) &&
            binding->symbol->kind == SYMBOL_VARIABLE && !c_mentions(always->str, binding->name))
            binding->read = false;
    }
}

static void excuse_unread(CWriter *writer, const Scope *scope)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < scope->bindings->len; i++) {
        const Binding *binding = scope->bindings->pdata[i];
        bool argument = binding->home == HOME_POINTER || binding->home == HOME_VALUE;

        if (binding->symbol->assumed_shape && !writer->function->caller) {
            if (!binding->used && !binding->described)
                g_ptr_array_add(names, (void *)c_name(writer, binding->symbol));
        } else if (binding->used ? !binding->read &&
                                       (binding->home == HOME_LOCAL || binding->home == HOME_VALUE)
                                 : argument)
            g_ptr_array_add(names, (void *)binding->name);
    }
    if (names->len > 0)
        c_line(writer, "(void)%s;", c_join(writer, names, ", (void)"));
}

static void begin_variable(Declarer *declarer, Binding *binding)
{
    const Symbol *symbol = binding->symbol;

    if (!c_needs_beginning(declarer->writer, binding, declarer->own_copies))
        return;
    if (!symbol_is_dynamic(symbol) && !symbol->assumed_shape)
        expr_walk(c_shape(declarer->writer, symbol)->size, declare_mentioned, declarer);
    c_begin_variable(declarer->writer, binding);
}

/* As the source declares them; what it does not have comes last. */
static int compare_bindings(const void *a, const void *b)
{
    Span first = (*(const Binding *const *)a)->symbol->span,
         second = (*(const Binding *const *)b)->symbol->span;

    if (!first.file || !second.file)
        return !first.file - !second.file;
    return (first.start > second.start) - (first.start < second.start);
}

void c_close_scope(CWriter *writer)
{
    Function *function = writer->function;
    Scope *scope = function->scope;
    g_autoptr(GString) body = function->text, variables = g_string_new(NULL);
    g_autoptr(GPtrArray) released = g_ptr_array_new();
    Declarer declarer = {writer, scope, scope->outer || function->caller, released};
    Span span = function->span;

    function->span = (Span){0};
    function->declaring = true;
    function->text = variables;
    if (function->helper)
        find_conditional_uses(writer, scope, body->str);
    g_ptr_array_sort(scope->bindings, compare_bindings);
    for (guint i = 0; i < scope->bindings->len; i++)
        if (!is_plain_scalar(&declarer, scope->bindings->pdata[i]))
            declare(&declarer, scope->bindings->pdata[i]);
    declare_scalars(&declarer);
    for (guint i = 0; i < scope->bindings->len; i++)
        begin_variable(&declarer, scope->bindings->pdata[i]);
    excuse_unread(writer, scope);

    GString *out = function->text = scope->outer_text;
    size_t start = out->len;

    declare_foundations(writer, scope);
    g_string_append_len(out, variables->str, (gssize)variables->len);
    if (out->len > start && body->len > 0)
        c_blank_line(writer);
    g_string_append_len(out, body->str, (gssize)body->len);
    function->declaring = false;
    function->span = span;
    for (guint i = 0; i < released->len; i++)
        c_release_variable(writer, released->pdata[i], declarer.own_copies);
    function->scope = scope->outer;
}
