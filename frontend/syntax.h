/* Statements as the grammar sees them, before names have a meaning: `F(I)` may yet be an element
 * or a call, and `(A, B)` a complex constant or a list of specifiers. */
#pragma once

#include "frontend/source/reader.h"

typedef enum {
    KEYWORD_INTEGER,
    KEYWORD_REAL,
    KEYWORD_DOUBLE_PRECISION,
    KEYWORD_COMPLEX,
    KEYWORD_DOUBLE_COMPLEX,
    KEYWORD_LOGICAL,
    KEYWORD_CHARACTER,
    KEYWORD_BYTE,
    KEYWORD_TYPE,
} TypeKeyword;

/* Any part may be NULL where the source leaves it out. */
typedef enum {
    SYNTAX_INTEGER,     /* text, with any `_kind` */
    SYNTAX_REAL,        /* likewise */
    SYNTAX_LOGICAL,     /* likewise */
    SYNTAX_STRING,      /* text, length */
    SYNTAX_HOLLERITH,   /* text, length */
    SYNTAX_BOZ,         /* text: the digits; radix */
    SYNTAX_NAME,        /* text */
    SYNTAX_APPLY,       /* first(second...) */
    SYNTAX_COMPONENT,   /* first%text */
    SYNTAX_UNARY,       /* op first; OP_ADD for a plus sign */
    SYNTAX_BINARY,      /* first op second */
    SYNTAX_DEFINED,     /* first .text. second */
    SYNTAX_LIST,        /* (first...) */
    SYNTAX_CONSTRUCTOR, /* (/ first... /) */
    SYNTAX_RANGE,       /* first:second:third */
    SYNTAX_KEYWORD,     /* text = first, or text => first */
    SYNTAX_STAR,        /* `*`, or the alternate return `*first` */
    SYNTAX_PERCENT,     /* %text(first) */
    SYNTAX_TYPE,        /* keyword*first or keyword(second...); IMPLICIT's letters are third... */
    SYNTAX_ENTITY,      /* text(first...)*second; third is its initializer or its GROUP */
    SYNTAX_GROUP,       /* /text/ */
    SYNTAX_DATA,        /* first... /second.../ */
    SYNTAX_REPEAT,      /* first*second among DATA values */
} SyntaxKind;

typedef struct Syntax Syntax;
struct Syntax {
    SyntaxKind kind;
    union {
        int length, radix;
        Operator op;
        TypeKeyword keyword;
    };
    Span span;
    const char *text;
    Syntax *first, *second, *third;
    Syntax *next; /* in a list, written `first...` above */
};

/* Each group is a range, which the passes over a unit test for. */
typedef enum {
    STATEMENT_UNKNOWN,
    STATEMENT_UNSUPPORTED,

    STATEMENT_PROGRAM,    /* name */
    STATEMENT_BLOCK_DATA, /* name */
    STATEMENT_MODULE,     /* name */
    STATEMENT_SUBROUTINE, /* name(head...) items...; recursive */
    STATEMENT_FUNCTION,   /* likewise; type */
    STATEMENT_CONTAINS,
    STATEMENT_INTERFACE,
    STATEMENT_END_INTERFACE,
    STATEMENT_END, /* name */

    STATEMENT_IMPLICIT, /* items: types */
    STATEMENT_IMPLICIT_NONE,
    STATEMENT_DECLARATION, /* type, head... :: items... */
    STATEMENT_ATTRIBUTE,   /* keyword(head...) items... */
    STATEMENT_PARAMETER,   /* (head...) */
    STATEMENT_COMMON,      /* items */
    STATEMENT_NAMELIST,    /* items */
    STATEMENT_EQUIVALENCE, /* items: lists */

    /* These may stand among specifications and among actions. */
    STATEMENT_ENTRY,  /* as SUBROUTINE */
    STATEMENT_DATA,   /* items */
    STATEMENT_FORMAT, /* head: a string */

    STATEMENT_IF_THEN,      /* head */
    STATEMENT_ELSE_IF,      /* head; name */
    STATEMENT_ELSE,         /* name */
    STATEMENT_END_IF,       /* name */
    STATEMENT_SELECT,       /* head */
    STATEMENT_CASE,         /* head...; name */
    STATEMENT_CASE_DEFAULT, /* name */
    STATEMENT_END_SELECT,   /* name */
    STATEMENT_DO,           /* terminal name = items..., or terminal WHILE (head) */
    STATEMENT_END_DO,       /* name */

    /* Actions: these may follow a logical IF. */
    STATEMENT_ASSIGNMENT,    /* head = items */
    STATEMENT_IF,            /* (head) action */
    STATEMENT_ARITHMETIC_IF, /* (head) items... */
    STATEMENT_GOTO,          /* items, or (items...) head, or name (items...) */
    STATEMENT_ASSIGN,        /* head TO name */
    STATEMENT_CONTINUE,
    STATEMENT_EXIT,       /* name */
    STATEMENT_CYCLE,      /* name */
    STATEMENT_CALL,       /* head */
    STATEMENT_ALLOCATE,   /* (head...) */
    STATEMENT_DEALLOCATE, /* (head...) */
    STATEMENT_RETURN,     /* head */
    STATEMENT_STOP,       /* head */
    STATEMENT_ERROR_STOP, /* head */
    STATEMENT_PAUSE,      /* head */
    STATEMENT_IO,         /* keyword (head...) items... */
} StatementKind;

typedef struct Statement Statement;
struct Statement {
    StatementKind kind;
    int label;
    const char *keyword; /* "END IF" */
    const char *refusal; /* what it uses that is not supported, in the plural; or NULL */
    Span span, label_span;
    const char *comments;
    const Directive *directives; /* those before it */
    bool independent, recursive;
    bool broken;           /* its error has been reported, and its parts are not to be trusted */
    const char *construct; /* the name before its colon */
    Syntax *name, *type, *terminal, *head, *items;
    Statement *action;
};

typedef struct StatementParser StatementParser;

StatementParser *statement_parser_new(Arena *arena, Diagnostics *diagnostics);

/* `may_be_heading` says whether `REAL FUNCTION F(N)` can start a unit here. */
Statement *parse_statement(StatementParser *parser, Arena *arena, const SourceStatement *source,
                           bool may_be_heading);

/* Parses the text [start, end) of a directive, a list in parentheses. NULL after an error. */
Syntax *parse_arguments(Arena *arena, Diagnostics *diagnostics, const SourceStatement *source,
                        int start, int end);
