/* The tokens of one statement, whose text has no blanks. Words such as THEN and FUNCTION are
 * keywords only in the start condition that the statement's shape selects, and only outside
 * parentheses. */
%top{
#include "frontend/grammar.h"
}

%option reentrant bison-bridge bison-locations prefix="fortran_"
%option extra-type="StatementParser *"
%option 8bit full never-interactive nodefault warn
%option noyywrap noinput nounput

%x IN_HEADING IN_TYPE AFTER_TYPE IN_IMPLICIT IN_DO IN_ASSIGN IN_THEN
%s IN_GENERICS IN_LOCALITY

%{
#include <string.h>

#define YYSTYPE FORTRAN_STYPE
#define YYLTYPE FORTRAN_LTYPE
#define YY_INPUT(buffer, count, room) ((count) = feed(yyextra, (buffer), (room)))
#define YY_USER_ACTION advance(yyextra, yylloc, yyleng);

#define KEEP_ONLY(count)                      \
    do {                                      \
        yyextra->position -= yyleng;          \
        yyless(count);                        \
        advance(yyextra, yylloc, yyleng);     \
    } while (0)
#define ENTER(context) BEGIN(yyextra->outer_context = (context))
#define WORD(kind, token) \
    return (yylval->node = word(yyextra, kind, *yylloc, yytext, yyleng)) ? (token) : FORTRAN_error
#define OPERATOR(which, token) return yylval->op = (which), (token)
#define TYPE(which)                           \
    do {                                      \
        if (YY_START == IN_TYPE)              \
            ENTER(AFTER_TYPE);                \
        yylval->keyword = (which);            \
        return TYPE_KEYWORD;                  \
    } while (0)

static int feed(StatementParser *parser, char *buffer, int room)
{
    int count = MIN(room, parser->end - parser->fed);

    memcpy(buffer, parser->source->text + parser->fed, count);
    parser->fed += count;
    return count;
}

static void advance(StatementParser *parser, Span *span, int length)
{
    *span = source_span(parser->source, parser->position, parser->position + length);
    parser->position += length;
}

static bool is_two_words(const char *text)
{
    static const char *const pairs[] = {"INOUT", "DOUBLEPRECISION", "DOUBLECOMPLEX", NULL};

    return strchr(text, '(') || g_strv_contains(pairs, text);
}

/* The name or number just read; NULL if, in free form, a blank makes it two. */
static Syntax *word(StatementParser *parser, SyntaxKind kind, Span span, const char *text,
                    int length)
{
    for (int at = parser->position - length + 1; at < parser->position; at++) {
        if (parser->source->places[at].after_blank && !is_two_words(text)) {
            syntax_error(parser, source_span(parser->source, at, parser->position),
                         "an operator or a comma is missing before this");
            return NULL;
        }
    }
    Syntax *node = syntax_new(parser, kind, span, NULL, NULL);

    node->text = arena_strndup(parser->arena, text, length);
    return node;
}

static Syntax *literal(StatementParser *parser, Span *span)
{
    Literal next = g_array_index(parser->source->literals, Literal, parser->literals_read++);

    *span = span_join(*span, next.span);
    Syntax *node =
        syntax_new(parser, next.hollerith ? SYNTAX_HOLLERITH : SYNTAX_STRING, *span, NULL, NULL);

    node->text = next.bytes;
    node->length = next.length;
    return node;
}

static Syntax *boz(StatementParser *parser, Span *span, char letter)
{
    Syntax *node = literal(parser, span);

    node->kind = SYNTAX_BOZ;
    node->radix = letter == 'B' ? 2 : letter == 'O' ? 8 : 16;
    return node;
}

/* As in C_CHAR_'text', of which `text` has all up to the quote. */
static Syntax *string_of_kind(StatementParser *parser, Span *span, const char *text, int length)
{
    Syntax *kind = syntax_new(parser, g_ascii_isdigit(*text) ? SYNTAX_INTEGER : SYNTAX_NAME, *span,
                              NULL, NULL);
    Syntax *node = literal(parser, span);

    kind->text = arena_strndup(parser->arena, text, length - 2);
    node->first = kind;
    return node;
}

static int stray(StatementParser *parser, Span span, char c)
{
    syntax_error(parser, span, "'%c' has no meaning here", c);
    return FORTRAN_error;
}
%}

NAME      [A-Z][A-Z0-9_$]*
DIGITS    [0-9]+
KIND      (_({DIGITS}|{NAME}))?
EXPONENT  [EDQ][+-]?{DIGITS}

%%

%{
    if (yyextra->shape) {
        int shape = yyextra->shape;

        yyextra->shape = 0;
        advance(yyextra, yylloc, 0);
        return shape;
    }
%}

<IN_HEADING,IN_TYPE,IN_IMPLICIT>{
    INTEGER             TYPE(KEYWORD_INTEGER);
    REAL                TYPE(KEYWORD_REAL);
    DOUBLEPRECISION     TYPE(KEYWORD_DOUBLE_PRECISION);
    COMPLEX             TYPE(KEYWORD_COMPLEX);
    DOUBLECOMPLEX       TYPE(KEYWORD_DOUBLE_COMPLEX);
    LOGICAL             TYPE(KEYWORD_LOGICAL);
    CHARACTER           TYPE(KEYWORD_CHARACTER);
    BYTE                TYPE(KEYWORD_BYTE);
    TYPE                TYPE(KEYWORD_TYPE);
}

<IN_HEADING>{
    RECURSIVE           return RECURSIVE;
    MODULE              return MODULE;
    IMPURE              return IMPURE;
    PURE                return PURE;
    ELEMENTAL           return ELEMENTAL;
    EXTRINSIC           return EXTRINSIC;
    SUBROUTINE          ENTER(INITIAL); return SUBROUTINE;
    FUNCTION            ENTER(INITIAL); return FUNCTION;
}

 /* Digits alone, since `REAL*8 D1` and `DO 10 E1 = 1, 2` hold no exponent. */
<IN_HEADING,AFTER_TYPE,IN_IMPLICIT,IN_DO,IN_ASSIGN>{
    {DIGITS}            WORD(SYNTAX_INTEGER, INTEGER);
    "*"                 return '*';
}
<IN_IMPLICIT,IN_DO>","  return ',';
<IN_DO>WHILE/"("        return WHILE;
<IN_DO>CONCURRENT/"("   ENTER(IN_LOCALITY); yyextra->typed_depth = 1; return CONCURRENT;
<IN_LOCALITY>"REDUCE("[^():]+":"[^()]+")" /* the analysis finds reductions by itself */
<IN_ASSIGN>TO           ENTER(INITIAL); return TO;
<IN_THEN>THEN           ENTER(INITIAL); return THEN;

<IN_GENERICS>{
    ",ONLY:"                             return ONLY;
    (OPERATOR|ASSIGNMENT)"("[^()]+")"    WORD(SYNTAX_NAME, NAME);
}

<*>"("                  yyextra->depth++; BEGIN(INITIAL); return '(';
")"                     { if (--yyextra->depth == 0) BEGIN(yyextra->outer_context); return ')'; }
"(/"|"["                yyextra->typed_depth = ++yyextra->depth; return OPEN_ARRAY;
"/)"|"]"                yyextra->depth--; yyextra->typed_depth = 0; return CLOSE_ARRAY;
"::"                    {
                            if (yyextra->depth == 0 || yyextra->depth == yyextra->typed_depth)
                                return COLONS;
                            KEEP_ONLY(1);
                            return ':';
                        }

<IN_HEADING,IN_TYPE,AFTER_TYPE,IN_IMPLICIT,IN_DO,IN_ASSIGN,IN_THEN>.|\n {
    KEEP_ONLY(0);
    ENTER(INITIAL);
}

{NAME}                  WORD(SYNTAX_NAME, NAME);
{DIGITS}{KIND}          WORD(SYNTAX_INTEGER, INTEGER);
{DIGITS}"."[A-Z]+"."    { /* as in `1.EQ.I` */
                            KEEP_ONLY((int)strcspn(yytext, "."));
                            WORD(SYNTAX_INTEGER, INTEGER);
                        }
({DIGITS}"."[0-9]*|"."{DIGITS}){EXPONENT}?{KIND}    |
{DIGITS}{EXPONENT}{KIND}                            WORD(SYNTAX_REAL, CONSTANT);
"."(TRUE|FALSE)"."{KIND}                            WORD(SYNTAX_LOGICAL, CONSTANT);
"'"                     yylval->node = literal(yyextra, yylloc); return STRING;
({NAME}|{DIGITS})"_'"   yylval->node = string_of_kind(yyextra, yylloc, yytext, yyleng); return STRING;
[BOZX]"'"               yylval->node = boz(yyextra, yylloc, yytext[0]); return CONSTANT;
"'"[BOZX]               yylval->node = boz(yyextra, yylloc, yytext[1]); return CONSTANT;

".LT."|"<"              OPERATOR(OP_LT, RELATION);
".LE."|"<="             OPERATOR(OP_LE, RELATION);
".EQ."|"=="             OPERATOR(OP_EQ, RELATION);
".NE."|"/="             OPERATOR(OP_NE, RELATION);
".GE."|">="             OPERATOR(OP_GE, RELATION);
".GT."|">"              OPERATOR(OP_GT, RELATION);
".EQV."                 OPERATOR(OP_EQV, EQUIVALENT);
".NEQV."|".XOR."        OPERATOR(OP_NEQV, EQUIVALENT);
".AND."                 return AND;
".OR."                  return OR;
".NOT."                 return NOT;
"."[A-Z]+"."            WORD(SYNTAX_DEFINED, DEFINED);
"**"                    return POWER;
"//"                    return SLASHES;
"=>"                    return ARROW;
[-+*/,:=%&]             return yytext[0];
.|\n                    return stray(yyextra, *yylloc, yytext[0]);

<<EOF>>                 advance(yyextra, yylloc, 0); return FORTRAN_EOF;

%%

static int context_of(int shape)
{
    switch (shape) {
    case AS_HEADING:
        return IN_HEADING;
    case AS_DECLARATION:
        return IN_TYPE;
    case AS_IMPLICIT:
        return IN_IMPLICIT;
    case AS_DO:
        return IN_DO;
    case AS_ASSIGN:
        return IN_ASSIGN;
    case AS_THEN:
        return IN_THEN;
    case AS_USE:
    case AS_GENERICS:
        return IN_GENERICS;
    default:
        return INITIAL;
    }
}

void scanner_start(void *scanner, int shape, int start, int end)
{
    struct yyguts_t *yyg = scanner;

    yyextra->shape = shape;
    yyextra->fed = yyextra->position = start;
    yyextra->end = end;
    yyextra->depth = 0;
    yyextra->typed_depth = shape == AS_TYPED;
    yyrestart(NULL, scanner);
    ENTER(context_of(shape));
}

void *scanner_new(StatementParser *parser)
{
    yyscan_t scanner;

    if (yylex_init_extra(parser, &scanner) != 0)
        g_error("out of memory");
    return scanner;
}

void scanner_free(void *scanner)
{
    yylex_destroy(scanner);
}
