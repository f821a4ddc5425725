/* The syntax of one statement of FORTRAN 77 or Fortran 90. The classifier has read the keyword and
 * supplies a first token that gives the shape of the rest; statements of one shape share a rule.
 * Whatever stands in parentheses is a list of arguments, whose meaning is settled later. */
%require "3.6"
%define api.pure full
%define api.prefix {fortran_}
%define api.location.type {Span}
%define api.header.include {"frontend/grammar.h"}
%define parse.error custom
%locations
%expect 0
%param {void *scanner}
%parse-param {StatementParser *parser}

%code requires {
#include "frontend/parser.h"
}

%code provides {
int fortran_lex(FORTRAN_STYPE *value, Span *span, void *scanner);
}

%code {
#define YYLLOC_DEFAULT(joined, spans, count)                                                \
    ((joined) = (count) ? (Span){YYRHSLOC(spans, 1).file, YYRHSLOC(spans, 1).start,         \
                                 YYRHSLOC(spans, count).end}                                \
                        : (Span){YYRHSLOC(spans, 0).file, YYRHSLOC(spans, 0).end,           \
                                 YYRHSLOC(spans, 0).end})

#define THIS (parser->statement)
#define NODE(kind, span, first, second) syntax_new(parser, SYNTAX_##kind, span, first, second)

static SyntaxList append(SyntaxList list, Syntax *item)
{
    if (list.last)
        list.last->next = item;
    return (SyntaxList){list.first ? list.first : item, item};
}

static SyntaxList list_of(Syntax *item)
{
    return (SyntaxList){item, item};
}

static Syntax *operation(StatementParser *parser, Span span, Operator op, Syntax *left,
                         Syntax *right)
{
    Syntax *node = syntax_new(parser, right ? SYNTAX_BINARY : SYNTAX_UNARY, span, left, right);

    node->op = op;
    return node;
}

/* Makes a name's node into a larger one that keeps its text. */
static Syntax *extend(Syntax *name, SyntaxKind kind, Span span, Syntax *first)
{
    name->kind = kind;
    name->span = span;
    name->first = first;
    return name;
}

/* Bison calls this only when its stack is full. */
static void fortran_error(const Span *span, void *scanner, StatementParser *parser,
                          const char *message)
{
    (void)scanner;
    (void)message;
    syntax_error(parser, *span, "this expression is nested too deeply");
}
}

%union {
    Syntax *node;
    SyntaxList list;
    Operator op;
    TypeKeyword keyword;
}

%token AS_BARE AS_NAMED AS_VALUE AS_LIST AS_ASSIGNMENT AS_CONDITION AS_THEN AS_CASE AS_TYPED
%token AS_ARITHMETIC_IF AS_DO AS_GOTO AS_ASSIGN AS_TRANSFER AS_PRINT AS_POSITION
%token AS_HEADING AS_ENTRY AS_DECLARATION AS_IMPLICIT AS_ATTRIBUTE AS_GROUPS AS_DATA
%token AS_USE AS_GENERICS AS_TYPE AS_OPTIONS AS_ENTITIES AS_PROCEDURE AS_ASSOCIATE

%token FORTRAN_EOF 0 "the end of the statement"
%token <node> NAME "a name" INTEGER "an integer" CONSTANT "a constant" STRING "a string"
%token <node> DEFINED "an unknown operator"
%token <op> RELATION "a comparison" EQUIVALENT ".EQV. or .NEQV."
%token <keyword> TYPE_KEYWORD "a type"
%token AND ".AND." OR ".OR." NOT ".NOT." POWER "'**'" SLASHES "'//'" ARROW "'=>'" COLONS "'::'"
%token OPEN_ARRAY "an array constructor" CLOSE_ARRAY "the end of an array constructor"
%token RECURSIVE PURE IMPURE MODULE ELEMENTAL EXTRINSIC SUBROUTINE FUNCTION THEN WHILE CONCURRENT TO ONLY

%type <node> name.opt expression.opt expression sum signed_term term signed_factor factor primary
%type <node> designator parenthesized argument value range star format
%type <node> type bare_type length implicit declarator entity attribute_item group generic
%type <node> data_set data_object data_value data_constant initializer association
%type <list> arguments arguments.opt expressions labels suffixes implicits entities
%type <list> attribute_items members generics data_sets data_objects data_values
%type <list> associations
%type <op> sign

%left DEFINED
%left EQUIVALENT
%left OR
%left AND
%precedence NOT
%nonassoc RELATION
%left SLASHES

%%

statement
    : AS_BARE
    | AS_NAMED name.opt                         { THIS->name = $2; }
    | AS_VALUE expression.opt                   { THIS->head = $2; }
    | AS_LIST expressions                       { THIS->items = $2.first; }
    | AS_ASSIGNMENT assignment
    | AS_CONDITION head
    | AS_THEN head THEN name.opt                { THIS->name = $4; }
    | AS_CASE head name.opt                     { THIS->name = $3; }
    | AS_OPTIONS head.opt name.opt              { THIS->name = $3; }
    | AS_TYPED typed_head
    | AS_ASSOCIATE '(' associations ')'         { THIS->head = $3.first; }
    | AS_ARITHMETIC_IF head labels              { THIS->items = $3.first; }
    | AS_DO terminal loop_control
    | AS_GOTO goto
    | AS_ASSIGN INTEGER TO NAME                 { THIS->head = $2; THIS->name = $4; }
    | AS_TRANSFER head
    | AS_TRANSFER head comma.opt expressions    { THIS->items = $4.first; }
    | AS_PRINT print_format
    | AS_PRINT print_format ',' expressions     { THIS->items = $4.first; }
    | AS_POSITION expression
        { THIS->head = $2->kind == SYNTAX_LIST ? $2->first : $2; }
    | AS_HEADING prefixes procedure signature
    | AS_ENTRY signature
    | AS_DECLARATION declaration
    | AS_IMPLICIT implicits                     { THIS->items = $2.first; }
    | AS_ATTRIBUTE
    | AS_ATTRIBUTE head.opt colons.opt attribute_items  { THIS->items = $4.first; }
    | AS_GROUPS members                         { THIS->items = $2.first; }
    | AS_DATA data_sets                         { THIS->items = $2.first; }
    | AS_USE attributes NAME imports            { THIS->name = $3; }
    | AS_GENERICS
    | AS_GENERICS colons.opt generics           { THIS->items = $3.first; }
    | AS_TYPE attributes NAME                   { THIS->name = $3; }
    | AS_TYPE attributes NAME head              { THIS->refusal = "parameterized types"; }
    | AS_ENTITIES colons.opt entities           { THIS->items = $3.first; }
    | AS_PROCEDURE '(' expression.opt ')' attributes entities
                                                { THIS->name = $3; THIS->items = $6.first;
                                                  THIS->type = $3 ? syntax_as_type(parser, $3) : NULL; }
    ;

head: '(' arguments ')'                         { THIS->head = $2.first; } ;
head.opt: %empty | head ;
typed_head
    : head
    | '(' expression COLONS arguments ')'       { THIS->type = syntax_as_type(parser, $2);
                                                  THIS->head = $4.first; }
    ;
name.opt: %empty { $$ = NULL; } | NAME ;
comma.opt: %empty | ',' ;
colons.opt: %empty | COLONS ;

/* ---- Actions ---- */

assignment
    : designator '=' expression                 { THIS->head = $1; THIS->items = $3; }
    | designator ARROW expression               { THIS->head = $1; THIS->items = $3;
                                                  THIS->kind = STATEMENT_POINTER_ASSIGNMENT; }
    ;

associations
    : association                               { $$ = list_of($1); }
    | associations ',' association              { $$ = append($1, $3); }
    ;

association: NAME ARROW expression              { $$ = extend($1, SYNTAX_KEYWORD, @$, $3); } ;

terminal
    : comma.opt
    | INTEGER comma.opt                         { THIS->terminal = $1; }
    ;

loop_control
    : %empty
    | NAME '=' expression ',' expression step   { THIS->name = $1;
                                                  $3->next = $5; $5->next = THIS->items;
                                                  THIS->items = $3; }
    | WHILE head
    | CONCURRENT typed_head suffixes            { THIS->concurrent = true; THIS->items = $3.first; }
    ;

step: %empty | ',' expression                   { THIS->items = $2; } ;

goto
    : INTEGER                                   { THIS->items = $1; }
    | '(' labels ')' comma.opt expression       { THIS->items = $2.first; THIS->head = $5; }
    | NAME                                      { THIS->name = $1; }
    | NAME comma.opt '(' labels ')'             { THIS->name = $1; THIS->items = $4.first; }
    ;

labels
    : INTEGER                                   { $$ = list_of($1); }
    | labels ',' INTEGER                        { $$ = append($1, $3); }
    ;

/* `PRINT F` is short for `WRITE (*, F)`, and `READ F` likewise. */
print_format: format                            { THIS->head = NODE(STAR, @1, NULL, NULL);
                                                  THIS->head->next = $1; } ;
format: expression | star ;

/* ---- Headings ---- */

prefixes
    : %empty
    | prefixes RECURSIVE                        { THIS->recursive = true; }
    | prefixes PURE                             { THIS->pure = true; }
    | prefixes MODULE                           { THIS->refusal = "submodules"; }
    | prefixes IMPURE                           { THIS->impure = true; }
    | prefixes ELEMENTAL                        { THIS->elemental = true; }
    | prefixes EXTRINSIC '(' arguments ')'      { THIS->extrinsic = $4.first; }
    | prefixes type                             { THIS->type = $2; }
    ;

procedure
    : SUBROUTINE                                { THIS->kind = STATEMENT_SUBROUTINE; }
    | FUNCTION                                  { THIS->kind = STATEMENT_FUNCTION; }
    ;

signature
    : NAME                                      { THIS->name = $1; }
    | NAME '(' arguments.opt ')' suffixes       { THIS->name = $1; THIS->head = $3.first;
                                                  THIS->items = $5.first; }
    ;

suffixes
    : %empty                                    { $$ = list_of(NULL); }
    | suffixes declarator                       { $$ = append($1, $2); }
    ;

/* ---- Specifications ---- */

declaration
    : type colons.opt entities                  { THIS->type = $1; THIS->items = $3.first; }
    | type ',' entities                         { THIS->type = $1; THIS->items = $3.first; }
    | type ',' entities COLONS entities         { THIS->type = $1; THIS->head = $3.first;
                                                  THIS->items = $5.first; }
    ;

bare_type: TYPE_KEYWORD                         { $$ = NODE(TYPE, @$, NULL, NULL);
                                                  $$->keyword = $1; } ;

type
    : bare_type
    | bare_type length                          { $$ = extend($1, SYNTAX_TYPE, @$, $2); }
    | bare_type '(' arguments ')'               { $$ = $1; $$->span = @$; $$->second = $3.first; }
    ;

length
    : '*' INTEGER                               { $$ = $2; }
    | '*' '(' value ')'                         { $$ = $3; }
    ;

implicits
    : implicit                                  { $$ = list_of($1); }
    | implicits ',' implicit                    { $$ = append($1, $3); }
    ;

/* In `REAL (A-H)`, what looked like a kind was the letters. */
implicit
    : bare_type '(' arguments ')'                   { $$ = $1; $$->third = $3.first; }
    | bare_type length '(' arguments ')'            { $$ = $1;
                                                      $$->first = $2; $$->third = $4.first; }
    | bare_type '(' arguments ')' '(' arguments ')' { $$ = $1; $$->second = $3.first;
                                                      $$->third = $6.first; }
    ;

declarator
    : NAME                                      { $$ = extend($1, SYNTAX_ENTITY, @1, NULL); }
    | NAME '(' arguments ')'                    { $$ = extend($1, SYNTAX_ENTITY, @1, $3.first); }
    ;

entities
    : entity                                    { $$ = list_of($1); }
    | entity initializer                        { $$ = list_of($1); $1->third = $2; }
    | entities ',' entity                       { $$ = append($1, $3); }
    | entities ',' entity initializer           { $$ = append($1, $3); $3->third = $4; }
    ;

initializer
    : '=' expression                            { $$ = $2; }
    | ARROW expression                          { $$ = NODE(ARROW, @$, $2, NULL); }
    ;

entity
    : declarator
    | declarator OPEN_ARRAY arguments CLOSE_ARRAY   { THIS->refusal = "coarrays"; }
    | declarator length                         { $$ = $1; $$->second = $2; }
    | declarator '/' data_values '/'            { $$ = $1;
                                                  $$->third = NODE(DATA, @3, NULL, $3.first); }
    | declarator length '/' data_values '/'     { $$ = $1; $$->second = $2;
                                                  $$->third = NODE(DATA, @4, NULL, $4.first); }
    ;

attribute_items
    : attribute_item                            { $$ = list_of($1); }
    | attribute_items ',' attribute_item        { $$ = append($1, $3); }
    ;

attribute_item: declarator | group ;

group
    : '/' NAME '/'                              { $$ = extend($2, SYNTAX_GROUP, @2, NULL); }
    | SLASHES                                   { $$ = NODE(GROUP, @$, NULL, NULL); $$->text = ""; }
    ;

members
    : declarator                                { $$ = list_of($1); }
    | group declarator                          { $$ = list_of($2); $2->third = $1; }
    | members ',' declarator                    { $$ = append($1, $3); }
    | members comma.opt group declarator        { $$ = append($1, $4); $4->third = $3; }
    ;

attributes: colons.opt | ',' entities COLONS    { THIS->head = $2.first; } ;

imports
    : %empty
    | ONLY                                      { THIS->only = true; }
    | ONLY generics                             { THIS->only = true; THIS->items = $2.first; }
    | ',' generics                              { THIS->items = $2.first; }
    ;

generics
    : generic                                   { $$ = list_of($1); }
    | generics ',' generic                      { $$ = append($1, $3); }
    ;

generic: NAME | NAME ARROW NAME                 { $$ = extend($1, SYNTAX_KEYWORD, @$, $3); } ;

/* ---- DATA ---- */

data_sets
    : data_set                                  { $$ = list_of($1); }
    | data_sets comma.opt data_set              { $$ = append($1, $3); }
    ;

data_set: data_objects '/' data_values '/'      { $$ = NODE(DATA, @$, $1.first, $3.first); } ;

data_objects
    : data_object                               { $$ = list_of($1); }
    | data_objects ',' data_object              { $$ = append($1, $3); }
    ;

data_object: designator | parenthesized ;

data_values
    : data_value                                { $$ = list_of($1); }
    | data_values ',' data_value                { $$ = append($1, $3); }
    ;

data_value
    : data_constant
    | primary '*' data_constant                 { $$ = NODE(REPEAT, @$, $1, $3); }
    ;

data_constant
    : primary
    | sign primary                              { $$ = operation(parser, @$, $1, $2, NULL); }
    ;

/* ---- Expressions ---- */

expression.opt: %empty { $$ = NULL; } | expression ;

expressions
    : expression                                { $$ = list_of($1); }
    | expressions ',' expression                { $$ = append($1, $3); }
    ;

expression
    : sum
    | expression SLASHES expression
        { $$ = operation(parser, @$, OP_CONCATENATE, $1, $3); }
    | expression RELATION expression            { $$ = operation(parser, @$, $2, $1, $3); }
    | NOT expression                            { $$ = operation(parser, @$, OP_NOT, $2, NULL); }
    | expression AND expression                 { $$ = operation(parser, @$, OP_AND, $1, $3); }
    | expression OR expression                  { $$ = operation(parser, @$, OP_OR, $1, $3); }
    | expression EQUIVALENT expression          { $$ = operation(parser, @$, $2, $1, $3); }
    | expression DEFINED expression             { $$ = $2; $$->first = $1; $$->second = $3; }
    ;

/* A sign may follow an operator, as gfortran allows: `A/-B*C` is `(A/(-B))*C`. */
sum
    : signed_term
    | sum '+' signed_term                       { $$ = operation(parser, @$, OP_ADD, $1, $3); }
    | sum '-' signed_term                       { $$ = operation(parser, @$, OP_SUBTRACT, $1, $3); }
    ;

signed_term: term | sign signed_term            { $$ = operation(parser, @$, $1, $2, NULL); } ;

term
    : factor
    | term '*' signed_factor                    { $$ = operation(parser, @$, OP_MULTIPLY, $1, $3); }
    | term '/' signed_factor                    { $$ = operation(parser, @$, OP_DIVIDE, $1, $3); }
    ;

signed_factor: factor | sign signed_factor      { $$ = operation(parser, @$, $1, $2, NULL); } ;

factor
    : primary
    | primary POWER signed_factor               { $$ = operation(parser, @$, OP_POWER, $1, $3); }
    | DEFINED primary                           { $$ = $1; $$->second = $2; }
    ;

sign: '+' { $$ = OP_ADD; } | '-' { $$ = OP_NEGATE; } ;

primary
    : designator
    | INTEGER
    | CONSTANT
    | STRING
    | STRING '(' range ')'                      { $$ = NODE(APPLY, @$, $1, $3); }
    | parenthesized
    | OPEN_ARRAY arguments.opt CLOSE_ARRAY      { $$ = NODE(CONSTRUCTOR, @$, $2.first, NULL); }
    | OPEN_ARRAY expression COLONS arguments.opt CLOSE_ARRAY
        { $$ = NODE(CONSTRUCTOR, @$, $4.first, syntax_as_type(parser, $2)); }
    ;

designator
    : NAME
    | designator '(' arguments.opt ')'          { $$ = NODE(APPLY, @$, $1, $3.first); }
    | designator '%' NAME                       { $$ = extend($3, SYNTAX_COMPONENT, @$, $1); }
    ;

parenthesized: '(' arguments ')'                { $$ = NODE(LIST, @$, $2.first, NULL); } ;

arguments.opt: %empty { $$ = list_of(NULL); } | arguments ;

arguments
    : argument                                  { $$ = list_of($1); }
    | arguments ',' argument                    { $$ = append($1, $3); }
    ;

argument
    : value
    | NAME '=' value                            { $$ = extend($1, SYNTAX_KEYWORD, @$, $3); }
    | '*' INTEGER                               { $$ = NODE(STAR, @$, $2, NULL); }
    | '&' INTEGER                               { $$ = NODE(STAR, @$, $2, NULL); }
    | '%' NAME '(' expression ')'               { $$ = extend($2, SYNTAX_PERCENT, @$, $4); }
    ;

value: expression | range | star ;

range
    : expression.opt ':' expression.opt                 { $$ = NODE(RANGE, @$, $1, $3); }
    | expression.opt ':' star                           { $$ = NODE(RANGE, @$, $1, $3); }
    | expression.opt ':' expression.opt ':' expression  { $$ = NODE(RANGE, @$, $1, $3);
                                                          $$->third = $5; }
    ;

star: '*'                                       { $$ = NODE(STAR, @$, NULL, NULL); } ;

%%

/* Names what was found, and what could have stood there if that is short to say. */
static int yyreport_syntax_error(const yypcontext_t *context, void *scanner,
                                 StatementParser *parser)
{
    yysymbol_kind_t expected[YYNTOKENS], found = yypcontext_token(context);
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    const char *wanted = count == 1 ? yysymbol_name(expected[0]) : NULL;
    Span span = *yypcontext_location(context);

    (void)scanner;
    if (count == 2)
        wanted = arena_printf(parser->arena, "%s or %s", yysymbol_name(expected[0]),
                              yysymbol_name(expected[1]));
    for (int i = 0; i < count; i++)
        if (expected[i] == YYSYMBOL_CONSTANT)
            wanted = "an expression";
    if (THIS->kind == STATEMENT_ASSIGNMENT && expected[0] == YYSYMBOL_YYEOF &&
        (found == YYSYMBOL_NAME || found == YYSYMBOL_INTEGER || found == YYSYMBOL_CONSTANT))
        syntax_error(parser, span, "an operator is missing before this");
    else if (wanted)
        syntax_error(parser, span, "expected %s in this %s statement, but found %s", wanted,
                     THIS->keyword, yysymbol_name(found));
    else
        syntax_error(parser, span, "did not expect %s here in this %s statement",
                     yysymbol_name(found), THIS->keyword);
    return 0;
}
