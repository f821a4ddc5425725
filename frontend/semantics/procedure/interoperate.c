/* The procedures of ISO_C_BINDING that take arguments of any type, and so cannot be Fortran text. A
 * C_PTR is a structure whose one component is the address, as an INTEGER. */
#include "frontend/semantics/procedure/interoperate.h"

#include "frontend/part.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/intrinsic_call.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/semantics/procedure/argument.h"
#include "frontend/semantics/types.h"

#include <string.h>

bool is_interoperation(const Name *name)
{
    return name->intrinsic && name->declared && name->scope->unit->file_scope &&
           name->scope->unit->kind == UNIT_MODULE;
}

static Type module_type(Scope *scope, const Name *procedure, const char *spelling)
{
    Name *type = scope_find(procedure->scope, spelling);

    name_complete(scope, type);
    return type->symbol.type;
}

static const Expr *address_in(Scope *scope, const Expr *structure)
{
    return expr_component(scope->arena, structure, structure->type.record->components->pdata[0]);
}

static Array array_of(Scope *scope, const Argument *argument)
{
    return resolve_array(scope, argument_syntax(scope, argument));
}

static const Expr *first_element(Scope *scope, Array array)
{
    const Expr *ones[HIGHEST_RANK];

    for (int i = 0; i < array.shape.rank; i++)
        ones[i] = index_literal(scope, 1);
    return array_at(scope, array, ones);
}

static bool may_be_target(const Expr *variable)
{
    return symbol_may_be_target(
        (variable->kind == EXPR_SUBSTRING ? variable->operands[0] : variable)->symbol);
}

const Expr *interoperation_value(Scope *scope, const Name *function, const Syntax *call)
{
    const char *name = function->symbol.name;
    bool of_procedure = strcmp(name, "C_FUNLOC") == 0;

    if (strcmp(name, "C_SIZEOF") == 0)
        return call_intrinsic_function(scope, find_intrinsic(scope, "SIZEOF", false, call->span),
                                       call);
    if (!of_procedure && strcmp(name, "C_LOC") != 0)
        fail(scope, call->span, "%s is a subroutine, not a function", name);
    Arguments arguments = resolve_arguments(scope, call->second);
    const Argument *object = arguments.items;

    if (arguments.count != 1 ||
        (of_procedure ? !object->procedure || object->actual.value->kind != EXPR_NAME
                      : !object->actual.variable || !may_be_target(object->actual.value)))
        fail(scope, call->span, "%s takes %s", name,
             of_procedure ? "a procedure that needs no host" : "a TARGET or a POINTER");
    const Expr *place =
        of_procedure ? object->actual.value : first_element(scope, array_of(scope, object));
    Type type = module_type(scope, function, of_procedure ? "C_FUNPTR" : "C_PTR");
    const Expr *pointer = expr_name(scope->arena, scope_temporary(scope, "ADDRESS", type));

    hoist(scope,
          stmt_assign(scope->arena, NULL, address_in(scope, pointer),
                      expr_intrinsic(scope->arena, INTRINSIC_LOC, LONG_TYPE, 1, &place)),
          call->span);
    return placed(pointer, call->span);
}

static const Argument *argument_named(Arguments arguments, int position, const char *keyword)
{
    for (int i = 0; i < arguments.count; i++)
        if (arguments.items[i].keyword ? strcmp(arguments.items[i].keyword, keyword) == 0
                                       : i == position)
            return &arguments.items[i];
    return NULL;
}

Block interoperation_call(Scope *scope, const Name *subroutine, const Syntax *list, Span span)
{
    if (strcmp(subroutine->symbol.name, "C_F_PROCPOINTER") == 0)
        refuse(scope, span, "procedure pointers");
    Arguments arguments = resolve_arguments(scope, list);
    const Argument *address = argument_named(arguments, 0, "CPTR"),
                   *pointer = argument_named(arguments, 1, "FPTR"),
                   *shape = argument_named(arguments, 2, "SHAPE");
    const Expr *operands[2 + 2 * HIGHEST_RANK] = {
        pointer ? dynamic_object(scope, pointer->actual.value) : NULL};
    int rank = pointer ? pointer->actual.rank : 0, count = 2;

    if (strcmp(subroutine->symbol.name, "C_F_POINTER") != 0 || !address || !operands[0] ||
        !operands[0]->symbol->pointer || operands[0]->symbol->deferred_length ||
        arguments.count != 2 + (rank > 0) || address->actual.rank > 0 ||
        !type_equal(address->actual.value->type, module_type(scope, subroutine, "C_PTR")) ||
        (rank > 0 &&
         (!shape || shape->actual.rank != 1 || shape->actual.value->type.base != TYPE_INTEGER)))
        fail(scope, span,
             "C_F_POINTER takes a C_PTR, a POINTER and, if that is an array, its shape");
    operands[1] = address_in(scope, hoisted_value(scope, "ADDRESS", address->actual.value));
    for (int i = 1; i <= rank; i++) {
        operands[count++] = index_literal(scope, 1);
        operands[count++] =
            array_at(scope, array_of(scope, shape), (const Expr *[]){index_literal(scope, i)});
    }
    return block_of(scope->arena, memory_statement(scope, INTRINSIC_POINT_AT, count, operands));
}
