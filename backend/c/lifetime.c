/* What happens to an object as it begins, is copied, and ends. A derived type gets a function for
 * each of these that the file needs: `initialize_T`, `duplicate_T`, `release_T`, `assign_T`. */
#include "backend/c/lifetime.h"

#include "backend/c/call.h"
#include "backend/c/initial.h"
#include "backend/c/literal.h"
#include "backend/c/record.h"
#include "backend/c/reference.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

#include <string.h>

/* Writes what is done to one component of `objects[i]`. */
typedef void ComponentWriter(CWriter *writer, Object component);

const char *c_memory_of(CWriter *writer, Object object)
{
    const Symbol *symbol = object.symbol;

    return symbol_has_descriptor(symbol) || symbol->deferred_length
               ? c_field(writer, object.holder, "base")
               : object.holder;
}

static const char *count_of(CWriter *writer, Object object)
{
    if (!symbol_is_dynamic(object.symbol))
        return object.count;
    if (symbol_has_descriptor(object.symbol))
        return c_concat(writer, "ELEMENTS_IN(", object.holder, ")");
    return c_concat(writer, object.holder, " != NULL");
}

/* ---- The functions of a type ---- */

/* The name of the function; `*is_new` if it has yet to be written. A unit's variable that was named
 * first could hide it, so it has a capital, which theirs never have beside small letters. */
static const char *function_for(CWriter *writer, const char *verb, const Record *record,
                                bool *is_new)
{
    char *name = arena_printf(writer->arena, "%s_%s", verb, strchr(record->spelling, ' ') + 1);

    name[strlen(verb) + 1] = g_ascii_toupper(name[strlen(verb) + 1]);
    *is_new = !g_hash_table_contains(writer->statics, name);
    if (*is_new)
        g_hash_table_add(writer->statics, (void *)c_keep(writer, name));
    return name;
}

static Function *begin_definition(CWriter *writer)
{
    Function *outer = writer->function;

    writer->function = c_function_new(writer, arena_string(writer->arena));
    writer->function->usage = usage_of_helper(writer, NULL);
    return outer;
}

static void end_definition(CWriter *writer, Function *outer)
{
    c_need_definition(writer, NULL, writer->function->text->str);
    writer->function = outer;
}

static const char *for_each_component(CWriter *writer, const char *verb, const Record *record,
                                      ComponentWriter *write)
{
    bool is_new = false;
    const char *name = function_for(writer, verb, record, &is_new);

    if (!is_new)
        return name;

    Function *outer = begin_definition(writer);

    c_line(writer, "static void %s(%s *objects, ptrdiff_t count)", name, record->spelling);
    c_open(writer, "%s", "");
    c_open(writer, "for (ptrdiff_t i = 0; i < count; i++)");
    for (guint i = 0; i < record->components->len; i++) {
        const Symbol *component = record->components->pdata[i];
        const char *member = c_concat(writer, "objects[i].", c_component_name(writer, component));
        bool is_pointer = symbol_is_dynamic(component) || component->rank > 0;

        write(writer, (Object){component, is_pointer ? member : c_address_of(writer, member),
                               c_integer(writer, symbol_elements(component), 4)});
    }
    c_close(writer);
    c_close(writer);
    end_definition(writer, outer);
    return name;
}

static void call_on_elements(CWriter *writer, const char *verb, Object object,
                             ComponentWriter *write)
{
    c_line(writer, "%s(%s, %s);",
           for_each_component(writer, verb, object.symbol->type.record, write),
           symbol_is_dynamic(object.symbol) ? c_memory_of(writer, object) : object.holder,
           count_of(writer, object));
}

/* ---- Beginning ---- */

static void store_default(CWriter *writer, Type type, const char *place, const Expr *value)
{
    const char *text = c_constant(writer, type, value);

    if (type.base == TYPE_CHARACTER)
        c_line(writer, "memcpy(%s, %s, sizeof %s);", place, text, place);
    else if (type.base == TYPE_DERIVED)
        c_line(writer, "%s = (%s)%s;", place, c_type(type), text);
    else
        c_line(writer, "%s = %s;", place, text);
}

static void initialize_component(CWriter *writer, Object object)
{
    const Symbol *component = object.symbol;

    if (symbol_is_dynamic(component)) {
        if (c_memory_of(writer, object) == object.holder)
            c_line(writer, "%s = NULL;", object.holder);
        else
            c_line(writer, "%s = (%s){0};", object.holder, c_object_type(writer, component));
    } else if (!component->initial) {
        c_initialize_elements(writer, object);
    }
    for (guint i = 0; component->initial && i < component->initial->len; i++) {
        Initializer run = g_array_index(component->initial, Initializer, i);
        const char *index = run.count > 1 ? "k" : c_integer(writer, run.offset, 4);

        if (run.count > 1)
            c_open(writer, "for (ptrdiff_t k = %s; k < %s; k++)", c_integer(writer, run.offset, 4),
                   c_integer(writer, run.offset + run.count, 4));
        store_default(writer, component->type,
                      component->rank > 0 ? c_concat(writer, object.holder, "[", index, "]")
                                          : object.holder + strlen("&"),
                      run.value);
        if (run.count > 1)
            c_close(writer);
    }
}

void c_initialize_elements(CWriter *writer, Object object)
{
    const Record *record = object.symbol->type.record;

    if (record && record->has_defaults)
        call_on_elements(writer, "initialize", object, initialize_component);
}

/* ---- Ending ---- */

static void release_component(CWriter *writer, Object component)
{
    if (component.symbol->allocatable)
        c_deallocate(writer, component, false);
    else if (!component.symbol->pointer)
        c_release_elements(writer, component);
}

void c_release_elements(CWriter *writer, Object object)
{
    if (type_owns_memory(object.symbol->type))
        call_on_elements(writer, "release", object, release_component);
}

void c_deallocate(CWriter *writer, Object object, bool forget)
{
    c_release_elements(writer, object);
    c_line(writer, forget ? "DEALLOCATE(%s);" : "free(%s);", c_memory_of(writer, object));
}

const char *c_passing_result(CWriter *writer, const Expr *call)
{
    const Symbol model = {.type = call->type};
    const char *value = c_function_value(writer, call).text,
               *result = c_prepared_name(writer, "result");
    bool is_new = false;
    const char *discard = function_for(writer, "discard", call->type.record, &is_new);

    if (is_new) {
        Function *outer = begin_definition(writer);

        c_line(writer, "static void %s(%s *object)", discard, c_type(call->type));
        c_open(writer, "%s", "");
        c_release_elements(writer, (Object){&model, "object", "1"});
        c_close(writer);
        end_definition(writer, outer);
    }
    c_prepare(writer, "__attribute__((cleanup(%s))) %s %s = %s;", discard, c_type(call->type),
              result, value);
    return result;
}

/* ---- Copying ---- */

/* It shares the memory of the component that it was copied from, and gets its own. */
static void duplicate_component(CWriter *writer, Object object)
{
    const Symbol *component = object.symbol;

    if (component->allocatable) {
        const char *memory = c_memory_of(writer, object);
        const char *bytes = component->rank > 0 ? c_concat(writer, count_of(writer, object), " * ",
                                                           c_field(writer, object.holder, "span"))
                            : component->deferred_length
                                ? c_field(writer, object.holder, "length")
                                : c_integer(writer, type_size(component->type), 4);

        c_line(writer, "%s = duplicate_memory(%s, %s);", memory, memory, bytes);
    }
    if (!component->pointer && type_owns_memory(component->type))
        call_on_elements(writer, "duplicate", object, duplicate_component);
}

static bool holds_its_like(const Record *record)
{
    for (guint i = 0; i < record->components->len; i++) {
        const Symbol *component = record->components->pdata[i];

        if (component->allocatable && component->type.record == record)
            return true;
    }
    return false;
}

/* A value that may lie in what the target owns is copied before that is released. */
static const char *assignment_function(CWriter *writer, const Symbol *model)
{
    const Record *record = model->type.record;
    bool is_new = false;
    const char *name = function_for(writer, "assign", record, &is_new), *type = record->spelling;

    if (!is_new)
        return name;

    Function *outer = begin_definition(writer);

    c_line(writer, "static void %s(%s *to, const %s *from)", name, type, type);
    c_open(writer, "%s", "");
    if (holds_its_like(record)) {
        c_line(writer, "%s copy = *from;", type);
        c_blank_line(writer);
        call_on_elements(writer, "duplicate", (Object){model, "&copy", "1"}, duplicate_component);
        c_release_elements(writer, (Object){model, "to", "1"});
        c_line(writer, "*to = copy;");
    } else {
        c_open(writer, "if (to != from)");
        c_release_elements(writer, (Object){model, "to", "1"});
        c_line(writer, "*to = *from;");
        call_on_elements(writer, "duplicate", (Object){model, "to", "1"}, duplicate_component);
        c_close(writer);
    }
    c_close(writer);
    end_definition(writer, outer);
    return name;
}

/* The address of a variable, or of the one that MERGE chooses. */
static const char *source_of(CWriter *writer, const Expr *value)
{
    value = expr_bare(value);
    if (value->kind == EXPR_STRUCTURE)
        return c_address_of(writer, c_expr(writer, value));
    if (value->kind != EXPR_INTRINSIC)
        return c_address(writer, value);
    return c_format(writer, "(%s ? %s : %s)", c_operand(writer, value->operands[2]),
                    source_of(writer, value->operands[0]), source_of(writer, value->operands[1]));
}

void c_assign_structure(CWriter *writer, const Expr *target, const Expr *value)
{
    const Symbol model = {.type = target->type};

    target = c_without_effects(writer, target);
    value = expr_bare(value);
    if (value->kind != EXPR_CALL) {
        value = c_without_effects(writer, value);
        c_line(writer, "%s(%s, %s);", assignment_function(writer, &model),
               c_address(writer, target), source_of(writer, value));
        return;
    }

    /* A function's result is no one else's, so the target takes its memory. */
    const char *call = c_function_value(writer, value).text,
               *result = c_prepared_name(writer, "result");

    c_prepare(writer, "%s %s = %s;", c_type(value->type), result, call);
    c_release_elements(writer, (Object){&model, c_address(writer, target), "1"});
    c_line(writer, "%s = %s;", c_target(writer, target), result);
}
