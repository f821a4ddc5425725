/* Parses one statement: checks its characters, classifies it and runs the grammar on it. */
#include "frontend/syntax.h"

#include "frontend/classify.h"
#include "frontend/grammar.h"
#include "frontend/hint.h"
#include "frontend/source/stray.h"

#include <string.h>

/* Every later stage recurses on expressions. A sum of N terms is N deep. */
enum { DEEPEST_EXPRESSION = 5000 };

StatementParser *statement_parser_new(Arena *arena, Diagnostics *diagnostics)
{
    StatementParser *parser = NEW(arena, StatementParser);

    parser->diagnostics = diagnostics;
    parser->scanner = arena_own(arena, scanner_new(parser), scanner_free);
    return parser;
}

Syntax *syntax_new(StatementParser *parser, SyntaxKind kind, Span span, Syntax *first,
                   Syntax *second)
{
    Syntax *node = NEW(parser->arena, Syntax);

    *node = (Syntax){.kind = kind, .span = span, .first = first, .second = second};
    return node;
}

Syntax *syntax_as_type(StatementParser *parser, Syntax *expression)
{
    static const char *const keywords[KEYWORD_TYPE] = {
        "INTEGER",       "REAL",    "DOUBLEPRECISION", "COMPLEX",
        "DOUBLECOMPLEX", "LOGICAL", "CHARACTER",       "BYTE",
    };
    bool is_sized = expression->kind == SYNTAX_BINARY && expression->op == OP_MULTIPLY;
    bool has_selectors = expression->kind == SYNTAX_APPLY;
    const Syntax *name = is_sized || has_selectors ? expression->first : expression;
    Syntax *type =
        syntax_new(parser, SYNTAX_TYPE, expression->span, is_sized ? expression->second : NULL,
                   has_selectors ? expression->second : NULL);

    if (name->kind != SYNTAX_NAME) {
        syntax_error(parser, expression->span, "expected a type before '::'");
        return NULL;
    }
    while (type->keyword < KEYWORD_TYPE && strcmp(name->text, keywords[type->keyword]) != 0)
        type->keyword++;
    if (type->keyword == KEYWORD_TYPE)
        type->second = expression;
    return type;
}

void syntax_error(StatementParser *parser, Span span, const char *format, ...)
{
    va_list arguments;

    if (parser->statement->broken)
        return;
    va_start(arguments, format);
    const char *message = arena_vprintf(parser->arena, format, arguments);
    va_end(arguments);
    const char *feature = later_feature(parser->source);

    if (feature)
        diagnose_error(parser->diagnostics, span, "%s are not supported", feature);
    else
        diagnose_error(parser->diagnostics, span, "%s%s", message,
                       statement_hint(parser->arena, parser->source));
    parser->statement->broken = true;
}

static void check_characters(StatementParser *parser)
{
    const SourceStatement *source = parser->source;
    int depth = 0, outermost = 0;

    for (int at = 0; at < source->length && depth >= 0; at++) {
        if (!g_ascii_isgraph(source->text[at]))
            syntax_error(parser, source_span(source, at, at + 1), "%s",
                         character_complaint(parser->arena, source->text + at));
        else if (source->text[at] == '(' && depth++ == 0)
            outermost = at;
        else if (source->text[at] == ')' && --depth < 0)
            syntax_error(parser, source_span(source, at, at + 1), "this ')' has no '('");
    }
    if (depth > 0)
        syntax_error(parser, source_span(source, outermost, outermost + 1),
                     "this '(' is never closed");
}

/* The text of a FORMAT statement, with each literal put back in quotes. */
static Syntax *format_text(StatementParser *parser, int start)
{
    static const char format_characters[] = "ABCDEFGILNOPRSTUXZ0123456789+-.,:/()$*'";
    const SourceStatement *source = parser->source;
    Syntax *node = syntax_new(parser, SYNTAX_STRING, source->span, NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    for (const char *c = source->text + start; *c; c++) {
        int at = (int)(c - source->text);

        if (!strchr(format_characters, *c) || (!c[1] && *c != ')'))
            syntax_error(parser, source_span(source, at, at + 1), "this is not an edit descriptor");
        g_string_append_c(text, *c);
        if (*c != LITERAL_MARK)
            continue;
        Literal literal = g_array_index(source->literals, Literal, parser->literals_read++);

        for (int i = 0; i < literal.length; i++) {
            if (literal.bytes[i] == '\'')
                g_string_append_c(text, '\'');
            g_string_append_c(text, literal.bytes[i]);
        }
        g_string_append(text, c[1] == LITERAL_MARK ? "'," : "'");
    }
    node->text = arena_strndup(parser->arena, text->str, text->len);
    node->length = (int)text->len;
    return node;
}

static bool is_deeper(const Syntax *list, int depth)
{
    for (const Syntax *node = list; node; node = node->next)
        if (depth == 0 || is_deeper(node->first, depth - 1) || is_deeper(node->second, depth - 1) ||
            is_deeper(node->third, depth - 1))
            return true;
    return false;
}

/* Runs the grammar on the text [start, end) of the parser's statement. */
static bool parse_as(StatementParser *parser, int shape, int start, int end)
{
    Statement *statement = parser->statement;
    Syntax **parts[] = {&statement->type, &statement->head, &statement->items,
                        &statement->extrinsic};

    scanner_start(parser->scanner, shape, start, end);

    bool parsed = fortran_parse(parser->scanner, parser) == 0;

    for (size_t i = 0; end - start > DEEPEST_EXPRESSION && i < G_N_ELEMENTS(parts); i++) {
        if (is_deeper(*parts[i], DEEPEST_EXPRESSION)) {
            syntax_error(parser, (*parts[i])->span,
                         "this expression is more than %d operations deep; split it",
                         DEEPEST_EXPRESSION);
            *parts[i] = NULL;
            parsed = false;
        }
    }
    return parsed;
}

static void parse_from(StatementParser *parser, Statement *statement, int start, Position position);

static bool is_masked(const Statement *statement)
{
    return statement->kind == STATEMENT_WHERE || statement->kind == STATEMENT_FORALL;
}

static void parse_action(StatementParser *parser, Statement *statement, int start)
{
    const SourceStatement *source = parser->source;
    Span span = span_join(source_span(source, start, start + 1),
                          source_span(source, source->length, source->length));
    StatementKind kind = classify(source, start, WITHIN_UNIT).kind;

    if (start == source->length) {
        syntax_error(parser, span, "expected THEN or a statement after the condition");
    } else if (kind == STATEMENT_IF ||
               (kind < STATEMENT_ASSIGNMENT && kind > STATEMENT_UNSUPPORTED)) {
        syntax_error(parser, span, "this statement cannot follow %s",
                     statement->kind == STATEMENT_IF ? "a logical IF" : statement->keyword);
    } else {
        statement->action = NEW(parser->arena, Statement);
        statement->action->span = span;
        parse_from(parser, statement->action, start, WITHIN_UNIT);
        statement->broken = statement->action->broken;
        statement->refusal = statement->action->refusal;
        if (is_masked(statement->action) && !statement->action->body && !statement->broken) {
            parser->statement = statement;
            syntax_error(parser, span, "expected an assignment after the parentheses");
        }
        if (is_masked(statement)) {
            statement->body = arena_list(parser->arena);
            g_ptr_array_add(statement->body, g_steal_pointer(&statement->action));
        }
    }
}

static void parse_from(StatementParser *parser, Statement *statement, int start, Position position)
{
    Classification found = classify(parser->source, start, position);

    parser->statement = statement;
    statement->kind = found.kind;
    statement->keyword = found.keyword;
    statement->refusal = found.refusal;
    if (start == 0 || statement->construct)
        check_characters(parser);
    if (statement->broken)
        return;
    if (found.kind == STATEMENT_UNKNOWN) {
        syntax_error(parser, statement->span, "this is not a Fortran statement");
    } else if (found.kind == STATEMENT_FORMAT) {
        statement->head = format_text(parser, found.start);
    } else if (found.shape) {
        if (parse_as(parser, found.shape, found.start, found.end) &&
            (found.kind == STATEMENT_IF || found.end < parser->source->length))
            parse_action(parser, statement, found.end);
    }
}

Statement *parse_statement(StatementParser *parser, Arena *arena, const SourceStatement *source,
                           Position position)
{
    Statement *statement = NEW(arena, Statement);
    int start = name_length(source->text);

    parser->arena = arena;
    parser->source = source;
    parser->literals_read = 0;
    statement->span = source->span;
    statement->label = source->label;
    statement->label_span = source->label_span;
    statement->comments = source->comments;
    statement->independent = source->independent;
    statement->directives = source->directives;
    if (start > 0 && source->text[start] == ':' && source->text[start + 1] != ':')
        statement->construct = arena_strndup(arena, source->text, start++);
    else
        start = 0;
    parse_from(parser, statement, start, position);
    return statement;
}

Syntax *parse_arguments(Arena *arena, Diagnostics *diagnostics, const SourceStatement *source,
                        int start, int end)
{
    StatementParser *parser = statement_parser_new(arena, diagnostics);
    Statement statement = {.keyword = "directive"};

    parser->arena = arena;
    parser->source = source;
    parser->statement = &statement;
    for (int at = 0; at < start; at++)
        parser->literals_read += source->text[at] == LITERAL_MARK;
    parse_as(parser, AS_CONDITION, start, end);
    parser->statement = NULL;
    return statement.broken ? NULL : statement.head;
}
