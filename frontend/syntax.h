/* Statements as the grammar sees them, before names have a meaning: `F(I)` may yet be an element
 * or a call, and `(A, B)` a complex constant or a list of specifiers. */
#pragma once

#include "frontend/ast.h"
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
    SYNTAX_CONSTRUCTOR, /* (/ second :: first... /), where `second` is a TYPE */
    SYNTAX_RANGE,       /* first:second:third */
    SYNTAX_KEYWORD,     /* text = first, or text => first */
    SYNTAX_ARROW,       /* the initializer => first */
    SYNTAX_STAR,        /* `*`, or the alternate return `*first` */
    SYNTAX_PERCENT,     /* %text(first) */
    SYNTAX_TYPE,        /* keyword*first or keyword(second...); IMPLICIT's letters are third... */
    SYNTAX_ENTITY,      /* text(first...)*second; third is its initializer or its GROUP */
    SYNTAX_GROUP,       /* /text/ */
    SYNTAX_DATA,        /* first... /second.../ */
    SYNTAX_REPEAT,      /* first*second among DATA values */
    SYNTAX_RESOLVED,    /* actual: an argument that has been given its meaning already */
} SyntaxKind;

typedef struct Syntax Syntax;
struct Syntax {
    SyntaxKind kind;
    union {
        int length, radix;
        Operator op;
        TypeKeyword keyword;
        const struct Actual *actual;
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
    STATEMENT_SUBROUTINE, /* name(head...) items...; recursive, pure, elemental */
    STATEMENT_FUNCTION,   /* likewise; type */
    STATEMENT_CONTAINS,   /* body: headings */
    STATEMENT_END,        /* name */

    /* These stand only in the body of another statement, or close it and are then dropped. */
    STATEMENT_SEQUENCE,
    STATEMENT_END_TYPE,   /* name */
    STATEMENT_ENUMERATOR, /* items */
    STATEMENT_END_ENUM,
    STATEMENT_SPECIFICS, /* [MODULE] PROCEDURE items... */
    STATEMENT_END_INTERFACE,
    STATEMENT_ELSEWHERE,  /* (head) name */
    STATEMENT_END_WHERE,  /* name */
    STATEMENT_END_FORALL, /* name */

    STATEMENT_USE,      /* head... :: name, items...; only */
    STATEMENT_IMPORT,   /* items */
    STATEMENT_IMPLICIT, /* items: types */
    STATEMENT_IMPLICIT_NONE,
    STATEMENT_DECLARATION, /* type, head... :: items... */
    STATEMENT_ATTRIBUTE,   /* keyword(head...) items... */
    STATEMENT_ACCESS,      /* PUBLIC or PRIVATE, the keyword, items... */
    STATEMENT_PROCEDURE,   /* (name), head... :: items... */
    STATEMENT_TYPE,        /* head... :: name; body: DECLARATION, SEQUENCE and ACCESS */
    STATEMENT_ENUM,        /* body: ENUMERATOR */
    STATEMENT_INTERFACE,   /* items: the generic's name; body: headings and SPECIFICS */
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
    /* terminal name = items..., or terminal WHILE (head), or if `concurrent`
     * terminal CONCURRENT (type :: head...) items... */
    STATEMENT_DO,
    STATEMENT_END_DO,        /* name */
    STATEMENT_BLOCK,         /* body: its specifications */
    STATEMENT_END_BLOCK,     /* name */
    STATEMENT_ASSOCIATE,     /* (head...) */
    STATEMENT_END_ASSOCIATE, /* name */

    /* Actions: these may follow a logical IF. */
    STATEMENT_ASSIGNMENT,         /* head = items */
    STATEMENT_POINTER_ASSIGNMENT, /* head => items */
    /* The body of these is the one assignment, or all that precedes END WHERE or END FORALL. */
    STATEMENT_WHERE,         /* (head) body */
    STATEMENT_FORALL,        /* (type :: head...) body */
    STATEMENT_IF,            /* (head) action */
    STATEMENT_ARITHMETIC_IF, /* (head) items... */
    STATEMENT_GOTO,          /* items, or (items...) head, or name (items...) */
    STATEMENT_ASSIGN,        /* head TO name */
    STATEMENT_CONTINUE,
    STATEMENT_EXIT,       /* name */
    STATEMENT_CYCLE,      /* name */
    STATEMENT_CALL,       /* head */
    STATEMENT_ALLOCATE,   /* (type :: head...) */
    STATEMENT_NULLIFY,    /* (head...) */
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
    const char *text;            /* within a module: see module_file_line */
    const Directive *directives; /* those before it */
    bool independent, recursive, pure, impure, elemental, only, concurrent;
    bool broken;           /* its error has been reported, and its parts are not to be trusted */
    const char *construct; /* the name before its colon */
    Syntax *name, *type, *terminal, *head, *items;
    Syntax *extrinsic; /* what a heading's EXTRINSIC has in parentheses */
    Statement *action;
    int depth;       /* of its body, as far as that has been read */
    GPtrArray *body; /* of Statement; that of a nested heading runs from itself to its END */
};

typedef struct StatementParser StatementParser;

StatementParser *statement_parser_new(Arena *arena, Diagnostics *diagnostics);

/* Where a statement stands decides what `REAL FUNCTION F(N)` and `MODULE PROCEDURES` are. */
typedef enum { WITHIN_UNIT, BETWEEN_UNITS, BETWEEN_PROCEDURES } Position;

Statement *parse_statement(StatementParser *parser, Arena *arena, const SourceStatement *source,
                           Position position);

/* Parses the text [start, end) of a directive, a list in parentheses. NULL after an error. */
Syntax *parse_arguments(Arena *arena, Diagnostics *diagnostics, const SourceStatement *source,
                        int start, int end);
