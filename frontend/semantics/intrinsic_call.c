/* Turns a checked call of an intrinsic into AST, by the rule that the table gives for it. */
#include "frontend/semantics/intrinsic_call.h"

#include "frontend/semantics/array/function.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/inquiry.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/types.h"

#include <string.h>

const IntrinsicForm *find_intrinsic(Scope *scope, const char *name, bool subroutine, Span span)
{
    const IntrinsicForm *form = intrinsic_form(name, subroutine);

    if (!form && intrinsic_is_missing(name, subroutine))
        fail(scope, span,
             "the intrinsic %s is not supported; if it is your own procedure, declare it EXTERNAL",
             name);
    return form && (form->rule != RULE_LOG2 || scope->unit->fragment) ? form : NULL;
}

bool intrinsic_takes_integers(Scope *scope, const IntrinsicForm *form, int count)
{
    IntrinsicCall call = intrinsic_call_new(scope, form, count, (Span){0});

    for (int i = 0; i < call.count; i++)
        if (!argument_has(&call.arguments[i], i < count ? 'i' : '?'))
            return false;
    return count <= call.count;
}

/* ---- Functions ---- */

static const Expr *operand(const IntrinsicCall *call, int index)
{
    return call->arguments[index].value;
}

/* The intrinsic, on the arguments that are present. */
static const Expr *node(Scope *scope, const IntrinsicCall *call, Type type)
{
    const Expr **operands = NEW_ARRAY(scope->scratch, const Expr *, call->count);
    int count = 0;

    for (int i = 0; i < call->count; i++)
        if (operand(call, i))
            operands[count++] = operand(call, i);
    return placed(expr_intrinsic(scope->arena, call->form->code, type, count, operands),
                  call->span);
}

static const Expr *function_of(Scope *scope, Intrinsic intrinsic, const Expr *a, const Expr *b,
                               const Expr *c)
{
    return expr_intrinsic(scope->arena, intrinsic, a->type,
                          c   ? 3
                          : b ? 2
                              : 1,
                          (const Expr *[]){a, b, c});
}

static bool argument_is_typeless(const Argument *argument)
{
    return argument->syntax && is_typeless(argument->syntax);
}

static void convert_argument(Scope *scope, Argument *argument, Type type)
{
    argument->value = argument_is_typeless(argument) && type.base != TYPE_CHARACTER
                          ? literal_bits_as(scope, argument->syntax, type)
                          : converted(scope, argument->value, type);
}

/* Converts the first `count` arguments to the widest of their kinds. */
static Type unify(Scope *scope, const IntrinsicCall *call, int count)
{
    Type type = {0};

    for (int i = 0; i < count; i++) {
        Type next = operand(call, i)->type;

        if (argument_is_typeless(&call->arguments[i]) && (type.base || i < count - 1))
            continue;
        if (type.base && type.base != next.base)
            fail(scope, operand(call, i)->span,
                 "the arguments of %s must have one type, not %s and %s", call->form->name,
                 type_name(scope, type), type_name(scope, next));
        if (next.kind > type.kind)
            type = next;
    }
    for (int i = 0; i < count; i++)
        convert_argument(scope, &call->arguments[i], type);
    return type;
}

static Type result_type(Scope *scope, const IntrinsicCall *call)
{
    char letter = call->form->result;
    Type type = letter == '='   ? operand(call, 0)->type
                : letter == 'p' ? type_part(operand(call, call->count - 1)->type)
                                : type_of_letter(scope, letter, call->span);

    if (call->kind)
        type.kind = type_of_kind(scope, type.base, constant_integer(scope, call->kind, "a kind"),
                                 call->kind->span)
                        .kind;
    return type;
}

static const Expr *uniform(Scope *scope, const IntrinsicCall *call)
{
    Type type = unify(scope, call, call->count);
    const Expr *value = node(scope, call, call->form->result == 'p' ? type_part(type) : type);

    return converted(scope, value, result_type(scope, call));
}

static const Expr *plain(Scope *scope, const IntrinsicCall *call)
{
    Intrinsic intrinsic = call->form->code;

    if (intrinsic == INTRINSIC_MERGE)
        unify(scope, call, 2);
    if (intrinsic == INTRINSIC_ISHFTC && !operand(call, 2))
        call->arguments[2].value =
            expr_integer(scope->arena, scope->integer, 8 * operand(call, 0)->type.kind);
    if (intrinsic == INTRINSIC_ICHAR && type_size(operand(call, 0)->type) > 1)
        fail(scope, call->span, "%s takes one character", call->form->name);
    if (intrinsic != INTRINSIC_TRANSFER)
        return node(scope, call, result_type(scope, call));
    Type from = operand(call, 0)->type, to = operand(call, 1)->type;

    if (type_size(from) != type_size(to) || from.base == TYPE_CHARACTER ||
        to.base == TYPE_CHARACTER)
        refuse(scope, call->span, "TRANSFERs of strings, or between types of different sizes,");
    return node(scope, call, to);
}

static const Expr *conversion(Scope *scope, const IntrinsicCall *call)
{
    Type type = result_type(scope, call), from = operand(call, 0)->type;
    const Expr *before = operand(call, 0);

    if (from.base == TYPE_COMPLEX && call->form->result == 'r' && !call->kind)
        type = type_part(from);
    convert_argument(scope, &call->arguments[0], type);
    return operand(call, 0) == before ? before : placed(operand(call, 0), call->span);
}

static const Expr *make_complex(Scope *scope, const IntrinsicCall *call)
{
    if (!operand(call, 1))
        return conversion(scope, call);
    Type part = type_common(operand(call, 0)->type, operand(call, 1)->type);

    if (part.base == TYPE_COMPLEX)
        fail(scope, call->span, "%s takes no second part when the first is COMPLEX",
             call->form->name);
    if (call->form->result != '=')
        part = type_part(result_type(scope, call));
    else if (part.base == TYPE_INTEGER)
        part = scope->real;
    convert_argument(scope, &call->arguments[0], part);
    convert_argument(scope, &call->arguments[1], part);
    return placed(expr_new(scope->arena, EXPR_COMPLEX,
                           (Type){.base = TYPE_COMPLEX, .kind = part.kind}, 2,
                           (const Expr *[]){operand(call, 0), operand(call, 1)}),
                  call->span);
}

static const Expr *as_operator(Scope *scope, const IntrinsicCall *call, Operator op)
{
    if (op == OP_MULTIPLY)
        for (int i = 0; i < 2; i++)
            convert_argument(scope, &call->arguments[i], result_type(scope, call));
    return expr_parens(scope->arena,
                       operator_expr(scope, op, call->span, operand(call, 0), operand(call, 1)));
}

/* The bits that N - 1 needs. */
static const Expr *log2_rounded_up(Scope *scope, const Expr *n)
{
    Arena *arena = scope->arena;
    const Expr *below = expr_max(arena, expr_plus(arena, n, -1), expr_integer(arena, n->type, 0));

    return expr_binary(arena, OP_SUBTRACT, expr_integer(arena, n->type, 8 * n->type.kind),
                       function_of(scope, INTRINSIC_LEADZ, below, NULL, NULL));
}

/* A variable for a result that the source does not ask for, or asks for in another type. */
static const Expr *scratch_for(Scope *scope, const Argument *argument, Type integer)
{
    enum { LONGEST_DATE = 10 };
    Type type = argument_has(argument, 'c') ? character_type(scope, LONGEST_DATE) : integer;
    Symbol *symbol = scope_temporary(scope, "RESULT", type);

    if (argument_elements(argument) > 0) {
        Dimension bounds = {.lower = expr_integer(scope->arena, integer, 1),
                            .upper =
                                expr_integer(scope->arena, integer, argument_elements(argument))};

        symbol->rank = 1;
        symbol->dimensions = arena_copy(scope->arena, &bounds, sizeof bounds);
    }
    return expr_name(scope->arena, symbol);
}

/* Gives the library the operands it expects. What must be copied back is added to `after`. */
static void adapt_operands(Scope *scope, const IntrinsicCall *call, Block *after)
{
    Type integer = call->form->code == INTRINSIC_SYSTEM_CLOCK ? LONG_TYPE : INTEGER_TYPE;

    /* The clock ticks as finely as its narrowest argument allows. */
    for (int i = 0; i < call->count && call->form->code == INTRINSIC_SYSTEM_CLOCK; i++) {
        int kind = operand(call, i) ? operand(call, i)->type.kind : integer.kind;

        if (kind < 4)
            refuse(scope, operand(call, i)->span, "clocks of fewer than 4 bytes");
        integer.kind = MIN(integer.kind, kind);
    }
    for (Argument *argument = call->arguments; argument < call->arguments + call->count;
         argument++) {
        const Expr *given = argument->value;

        if (!argument_has(argument, '!')) {
            if (given && given->type.base == TYPE_INTEGER)
                argument->value = converted(scope, given, integer);
            else if (!given && call->form->code != INTRINSIC_FLUSH)
                argument->value = expr_integer(scope->arena, integer, 0);
        } else if (!given || (argument_has(argument, 'i') && !type_equal(given->type, integer))) {
            argument->value = scratch_for(scope, argument, integer);
            if (given)
                block_add(scope->arena, after,
                          stmt_assign(scope->arena, NULL, given, argument->value));
        }
    }
}

static const Expr *library_function(Scope *scope, const IntrinsicCall *call)
{
    Type type = result_type(scope, call);
    Block nothing = NO_STATEMENTS;

    adapt_operands(scope, call, &nothing);
    return converted(scope, node(scope, call, (Type){.base = type.base, .kind = 4}), type);
}

static const Expr *build_function(Scope *scope, const IntrinsicCall *call)
{
    int code = call->form->code;

    switch (call->form->rule) {
    case RULE_BITWISE:
        if (operand(call, 0)->type.base == TYPE_LOGICAL)
            return as_operator(scope, call,
                               code == INTRINSIC_IAND  ? OP_AND
                               : code == INTRINSIC_IOR ? OP_OR
                                                       : OP_NEQV);
        return uniform(scope, call);
    case RULE_UNIFORM:
        return uniform(scope, call);
    case RULE_LIBRARY:
        return library_function(scope, call);
    case RULE_CONVERT:
        return conversion(scope, call);
    case RULE_CMPLX:
        return make_complex(scope, call);
    case RULE_OPERATOR:
        return as_operator(scope, call, code);
    case RULE_INQUIRY:
        return answer_inquiry(scope, call, result_type(scope, call));
    case RULE_LOG2:
        return log2_rounded_up(scope, operand(call, 0));
    case RULE_PLAIN:
    case RULE_STATUS:
    case RULE_ARRAY:
    case RULE_MVBITS:
        break;
    }
    return plain(scope, call);
}

static bool is_elemental(const IntrinsicForm *form)
{
    if (form->rule == RULE_PLAIN)
        return form->result != 'c' && form->code != INTRINSIC_TRANSFER &&
               !strchr(form->parameters, '*');
    return form->rule != RULE_LIBRARY && form->rule != RULE_INQUIRY;
}

static bool names_array(const Scope *scope, const Syntax *syntax)
{
    const Name *name =
        syntax && syntax->kind == SYNTAX_NAME ? scope_find(scope, syntax->text) : NULL;

    return name && name->symbol.rank > 0;
}

const Expr *call_intrinsic_function(Scope *scope, const IntrinsicForm *form, const Syntax *syntax)
{
    static const IntrinsicForm shift_up = {"SHIFTR", "ARRAY:irzl SHIFT:i", '=', RULE_ARRAY,
                                           ARRAY_SHIFT_UP};
    Sweep own = {0}, *outer = scope->sweep;

    if (scope->unit->fragment && strcmp(form->name, shift_up.name) == 0 &&
        names_array(scope, syntax->second))
        form = &shift_up;
    if (strcmp(form->name, "TRANSFER") == 0 && syntax_count(syntax->second) > 2)
        refuse(scope, syntax->span, "TRANSFERs that give an array");
    scope->sweep = form->rule == RULE_ARRAY ? &own : is_elemental(form) ? outer : NULL;
    IntrinsicCall call = match_arguments(scope, form, syntax->second, syntax->span);

    scope->sweep = outer;
    return form->rule == RULE_ARRAY ? array_function(scope, &call, &own)
                                    : build_function(scope, &call);
}

void define_passed_intrinsic(Scope *scope, Name *name, Span span)
{
    Symbol *symbol = &name->symbol;
    const IntrinsicForm *form = find_intrinsic(scope, symbol->name, false, span);

    if (symbol->kind == SYMBOL_INTRINSIC)
        return;
    if (!form || strpbrk(form->parameters, "+!") ||
        (form->rule != RULE_UNIFORM && form->rule != RULE_PLAIN && form->rule != RULE_OPERATOR))
        fail(scope, span, "%s is not an intrinsic that can be an argument", symbol->name);
    IntrinsicCall call = intrinsic_call_new(scope, form, 0, span);

    while (argument_has(&call.arguments[call.count - 1], '?'))
        call.count--;
    symbol->members = arena_list(scope->arena);
    for (int i = 0; i < call.count; i++) {
        Symbol *dummy = &name_new(scope, (const char[]){(char)('X' + i), '\0'}, span)->symbol;

        dummy->type = type_of_letter(scope, call.arguments[i].types[0], span);
        dummy->dummy = true;
        g_ptr_array_add(symbol->members, dummy);
        call.arguments[i].value = expr_name(scope->arena, dummy);
    }
    symbol->value = build_function(scope, &call);
    symbol->type = symbol->value->type;
    symbol->kind = SYMBOL_INTRINSIC;
}

/* ---- Subroutines ---- */

/* TO = IOR(IAND(TO, NOT(the field's mask)), the bits, moved to the field) */
static Stmt *move_bits(Scope *scope, const IntrinsicCall *call)
{
    const Expr *length = operand(call, 2), *to = operand(call, 3), *position = operand(call, 4);
    const Expr *bits =
        function_of(scope, INTRINSIC_IBITS, converted(scope, operand(call, 0), to->type),
                    operand(call, 1), length);
    const Expr *mask = function_of(scope, INTRINSIC_IBITS, expr_integer(scope->arena, to->type, -1),
                                   expr_integer(scope->arena, scope->integer, 0), length);

    bits = function_of(scope, INTRINSIC_SHIFTL, bits, position, NULL);
    mask = function_of(scope, INTRINSIC_SHIFTL, mask, position, NULL);
    mask = function_of(scope, INTRINSIC_NOT, mask, NULL, NULL);
    const Expr *kept = function_of(scope, INTRINSIC_IAND, to, mask, NULL);

    return stmt_assign(scope->arena, NULL, to, function_of(scope, INTRINSIC_IOR, kept, bits, NULL));
}

Block call_intrinsic_subroutine(Scope *scope, const IntrinsicForm *form, const Syntax *arguments,
                                Span span)
{
    Arena *arena = scope->arena;
    Sweep sweep = {0};

    scope->sweep = form->code == INTRINSIC_RANDOM_NUMBER ? &sweep : NULL;
    IntrinsicCall call = match_arguments(scope, form, arguments, span);
    Block after = NO_STATEMENTS;
    Type type = {0};

    if (scope->sweep && is_whole_array(operand(&call, 0)) && operand(&call, 0)->symbol->allocatable)
        call.arguments[0].value = sweep_array(scope, operand(&call, 0), NULL, span);
    scope->sweep = NULL;
    if (form->rule == RULE_MVBITS)
        return block_of(arena, move_bits(scope, &call));
    if (form->rule == RULE_STATUS) {
        const Argument *status = &call.arguments[--call.count];

        type = (Type){.base = argument_has(status, 'i') ? TYPE_INTEGER : TYPE_REAL, .kind = 4};
        if (status->value)
            return block_of(arena,
                            stmt_assign(arena, NULL, status->value, node(scope, &call, type)));
    }
    if (form->rule == RULE_LIBRARY)
        adapt_operands(scope, &call, &after);
    Block block = block_of(arena, stmt_new(arena, STMT_CALL, NULL));

    block.items[0]->value = node(scope, &call, type);
    block_append(arena, &block, after);
    return sweep.rank > 0 ? block_of(arena, sweep_loops(scope, &sweep, block, span)) : block;
}
