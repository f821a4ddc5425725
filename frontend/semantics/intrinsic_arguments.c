/* Reads the table's lists of parameters, and checks a call against one, by position and keyword. */
#include "frontend/semantics/intrinsic_arguments.h"

#include "frontend/semantics/expression.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/types.h"

#include <string.h>

enum { MOST_PARAMETERS = 5 };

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
        call.arguments[call.count++] = (Argument){next, strchr(next, ':') + 1, NULL, NULL};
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

static Argument *find_keyword(Scope *scope, const IntrinsicCall *call, const Syntax *syntax)
{
    for (Argument *argument = call->arguments; argument < call->arguments + call->count; argument++)
        if (keyword_length(argument) == (int)strlen(syntax->text) &&
            g_str_has_prefix(argument->keyword, syntax->text))
            return argument;
    fail(scope, syntax->span, "the argument %s of the intrinsic %s is unknown or not supported",
         syntax->text, call->form->name);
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
        [TYPE_NONE] = '-',    [TYPE_INTEGER] = 'i', [TYPE_REAL] = 'r',
        [TYPE_COMPLEX] = 'z', [TYPE_LOGICAL] = 'l', [TYPE_CHARACTER] = 'c'};

    return argument_has(argument, letters[type.base]) ||
           (type.kind == 8 && type.base == TYPE_REAL && argument_has(argument, 'd')) ||
           (type.kind == 8 && type.base == TYPE_COMPLEX && argument_has(argument, 'w'));
}

static void resolve_argument(Scope *scope, const IntrinsicCall *call, Argument *argument)
{
    const Syntax *syntax = argument->syntax;
    int elements = argument_elements(argument);
    const Expr *value = syntax->kind == SYNTAX_HOLLERITH && !argument_has(argument, 'c')
                            ? literal_bits_as(scope, syntax, scope->integer)
                        : elements > 0 || argument_has(argument, '*') ? resolve_data(scope, syntax)
                                                                      : resolve(scope, syntax);

    if (!accepts(argument, value->type))
        fail(scope, syntax->span, "the argument %.*s of the intrinsic %s cannot be %s" IF_YOURS,
             keyword_length(argument), argument->keyword, call->form->name,
             type_name(scope, value->type));
    if (elements > 0 && (!is_whole_array(value) || value->type.kind != 4 ||
                         (uint64_t)symbol_elements(value->symbol) < (uint64_t)elements))
        fail(scope, syntax->span, "%s needs an array here, of kind 4 and at least %d elements",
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
    if (call.count > 0 && argument_has(&call.arguments[call.count - 1], 'k'))
        call.kind = call.arguments[--call.count].syntax;
    for (Argument *argument = call.arguments; argument < call.arguments + call.count; argument++) {
        if (argument->syntax)
            resolve_argument(scope, &call, argument);
        else if (!argument_has(argument, '?'))
            fail(scope, span, "the intrinsic %s needs its argument %.*s" IF_YOURS, form->name,
                 keyword_length(argument), argument->keyword);
    }
    return call;
}
