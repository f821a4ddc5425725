/* Reads the table's lists of parameters, and checks a call against one, by position and keyword. */
#include "frontend/semantics/intrinsic_arguments.h"

#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/types.h"

#include <string.h>

enum { MOST_PARAMETERS = 6 };

bool argument_has(const Argument *argument, char letter)
{
    for (const char *c = argument->types; *c && *c != ' '; c++)
        if (*c == letter)
            return true;
    return false;
}

int argument_elements(const Argument *argument)
{
    char last = argument->types[strcspn(argument->types, " ") - 1];

    return MAX(g_ascii_digit_value(last), 0);
}

Type type_of_letter(Scope *scope, char letter, Span span)
{
    switch (letter) {
    case 'i':
        return scope->integer;
    case '8':
        return LONG_TYPE;
    case '2':
        return (Type){.base = TYPE_INTEGER, .kind = 2};
    case 'r':
        return scope->real;
    case 'd':
        return double_type(scope, TYPE_REAL, span);
    case 'z':
        return (Type){.base = TYPE_COMPLEX, .kind = scope->real.kind};
    case 'w':
        return double_type(scope, TYPE_COMPLEX, span);
    case 'l':
        return scope->logical;
    case 'c':
    case '1':
        return character_type(scope, letter == '1' ? 1 : -1);
    default:
        return (Type){0};
    }
}

IntrinsicCall intrinsic_call_new(Scope *scope, const IntrinsicForm *form, int given, Span span)
{
    IntrinsicCall call = {
        form, span, NEW_ARRAY(scope->scratch, Argument, MAX(given, MOST_PARAMETERS)), 0, NULL};

    for (const char *next = form->parameters; next && *next; next = strchr(next, ' ')) {
        next += *next == ' ';
        call.arguments[call.count++] = (Argument){.keyword = next, .types = strchr(next, ':') + 1};
    }
    for (; call.count > 0 && call.count < given; call.count++) {
        if (!argument_has(&call.arguments[call.count - 1], '+'))
            break;
        call.arguments[call.count] = call.arguments[call.count - 1];
    }
    return call;
}

static int keyword_length(const Argument *argument)
{
    return (int)(argument->types - argument->keyword) - 1;
}

/* Many old programs have a routine of their own with the name of a later intrinsic. */
#define IF_YOURS "; if it is your own procedure, declare it EXTERNAL"

const char *argument_keyword(Scope *scope, const Argument *argument)
{
    return arena_strndup(scope->scratch, argument->keyword, keyword_length(argument));
}

Argument *argument_named(const IntrinsicCall *call, const char *keyword)
{
    for (Argument *argument = call->arguments; argument < call->arguments + call->count; argument++)
        if (keyword_length(argument) == (int)strlen(keyword) &&
            g_str_has_prefix(argument->keyword, keyword))
            return argument;
    return NULL;
}

static Argument *find_keyword(Scope *scope, const IntrinsicCall *call, const Syntax *syntax)
{
    Argument *argument = argument_named(call, syntax->text);

    /* A3, A4 and so on go wherever there is room. */
    if (!argument && call->count > 0 && argument_has(&call->arguments[call->count - 1], '+') &&
        g_regex_match_simple("^A[1-9][0-9]*$", syntax->text, 0, 0))
        for (int i = 2; i < call->count && !argument; i++)
            argument = call->arguments[i].syntax ? NULL : &call->arguments[i];
    if (!argument)
        fail(scope, syntax->span, "the intrinsic %s has no argument %s", call->form->name,
             syntax->text);
    return argument;
}

static void assign_arguments(Scope *scope, const IntrinsicCall *call, const Syntax *arguments)
{
    for (int position = 0; arguments; arguments = arguments->next, position++) {
        bool by_keyword = arguments->kind == SYNTAX_KEYWORD;

        if (!by_keyword && position >= call->count)
            fail(scope, arguments->span, "the intrinsic %s takes at most %d argument%s" IF_YOURS,
                 call->form->name, call->count, call->count == 1 ? "" : "s");
        Argument *argument =
            by_keyword ? find_keyword(scope, call, arguments) : &call->arguments[position];

        if (argument->syntax)
            fail(scope, arguments->span, "this argument of %s is given twice", call->form->name);
        argument->syntax = by_keyword ? arguments->first : arguments;
    }
}

static bool accepts(const Argument *argument, Type type)
{
    static const char letters[] = {
        [TYPE_DERIVED] = 't', [TYPE_NONE] = '-',    [TYPE_INTEGER] = 'i',  [TYPE_REAL] = 'r',
        [TYPE_COMPLEX] = 'z', [TYPE_LOGICAL] = 'l', [TYPE_CHARACTER] = 'c'};

    return argument_has(argument, letters[type.base]) ||
           (argument_has(argument, 'a') && type.base != TYPE_NONE) ||
           (type.kind == 8 && type.base == TYPE_REAL && argument_has(argument, 'd')) ||
           (type.kind == 8 && type.base == TYPE_COMPLEX && argument_has(argument, 'w'));
}

static const Expr *argument_value(Scope *scope, const IntrinsicCall *call, Argument *argument)
{
    const Syntax *syntax = argument->syntax;
    bool may_be_whole = argument_has(argument, '*');

    if (syntax->kind == SYNTAX_HOLLERITH && !accepts(argument, character_type(scope, 1)))
        return literal_bits_as(scope, syntax, scope->integer);
    if (!may_be_whole && call->form->rule != RULE_ARRAY && argument_elements(argument) == 0)
        return resolve(scope, syntax);
    Sweep *sweep = scope->sweep;
    Frame outer = frame_open(scope);

    scope->sweep = &argument->shape;
    const Expr *value = (may_be_whole ? resolve_data : resolve)(scope, syntax);

    scope->sweep = sweep;
    argument->frame = frame_close(scope, outer);
    if (!argument_has(argument, '~'))
        frame_spill(scope, argument->frame, syntax->span);
    return value;
}

static void resolve_argument(Scope *scope, const IntrinsicCall *call, Argument *argument)
{
    const Syntax *syntax = argument->syntax;
    int elements = argument_elements(argument);
    const Expr *value = argument_value(scope, call, argument);

    if (!accepts(argument, value->type))
        fail(scope, syntax->span, "the argument %.*s of the intrinsic %s cannot be %s" IF_YOURS,
             keyword_length(argument), argument->keyword, call->form->name,
             type_name(scope, value->type));
    if (elements > 0 && (argument->shape.rank != 1 ||
                         (uint64_t)sweep_constant_size(&argument->shape) < (uint64_t)elements))
        fail(scope, syntax->span, "%s needs an array here, of rank 1 and at least %d elements",
             call->form->name, elements);
    if (argument_has(argument, '!'))
        require_writable(scope, value);
    argument->value = value;
}

IntrinsicCall match_arguments(Scope *scope, const IntrinsicForm *form, const Syntax *arguments,
                              Span span)
{
    IntrinsicCall call = intrinsic_call_new(scope, form, syntax_count(arguments), span);

    assign_arguments(scope, &call, arguments);
    for (int i = 0; i < call.count; i++)
        if (argument_has(&call.arguments[i], 'k')) {
            call.kind = call.arguments[i].syntax;
            memmove(&call.arguments[i], &call.arguments[i + 1],
                    (--call.count - i) * sizeof(Argument));
        }
    for (Argument *argument = call.arguments; argument < call.arguments + call.count; argument++) {
        if (argument->syntax)
            resolve_argument(scope, &call, argument);
        else if (!argument_has(argument, '?'))
            fail(scope, span, "the intrinsic %s needs its argument %.*s" IF_YOURS, form->name,
                 keyword_length(argument), argument->keyword);
    }
    return call;
}

Type intrinsic_result_type(Scope *scope, const IntrinsicCall *call)
{
    char letter = call->form->result;
    Type type = letter == '='   ? call->arguments[0].value->type
                : letter == 'p' ? type_part(call->arguments[call->count - 1].value->type)
                                : type_of_letter(scope, letter, call->span);

    if (call->kind)
        type.kind = type_of_kind(scope, type.base, constant_integer(scope, call->kind, "a kind"),
                                 call->kind->span)
                        .kind;
    return type;
}

const Expr *intrinsic_node(Scope *scope, const IntrinsicCall *call, Type type)
{
    const Expr **operands = NEW_ARRAY(scope->scratch, const Expr *, call->count);
    int count = 0;

    for (int i = 0; i < call->count; i++)
        if (call->arguments[i].value)
            operands[count++] = call->arguments[i].value;
    return placed(expr_intrinsic(scope->arena, call->form->code, type, count, operands),
                  call->span);
}
