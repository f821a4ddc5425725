/* The MPI runtime is C, and is called as C is. */
#include "backend/c/runtime_call.h"

#include "backend/c/call.h"
#include "backend/c/object.h"
#include "backend/c/text.h"
#include "frontend/walk.h"

static const char *argument_text(CWriter *writer, const Expr *argument)
{
    if (argument->kind == EXPR_STRING)
        return argument->string.hollerith ? argument->string.bytes : c_text(writer, argument).start;
    if (c_is_object_argument(argument))
        return c_object_argument(writer, argument).text;
    return expr_is_reference(argument) ? c_reference(writer, argument)
                                       : c_expr(writer, expr_bare(argument));
}

const char *c_runtime_call(CWriter *writer, const Expr *call)
{
    GPtrArray *texts = arena_list(writer->arena);

    for (int i = 0; i < call->count; i++)
        g_ptr_array_add(texts, (void *)argument_text(writer, call->operands[i]));
    return c_concat(writer, call->symbol->name, "(", c_join(writer, texts, ", "), ")");
}
