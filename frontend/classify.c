/* Settles what no grammar can. Fortran has no reserved words and fixed form no blanks, so
 * `DO10I=1.5` is an assignment and `DO10I=1,5` a loop. As in Sale's algorithm (Computer Journal,
 * 1971), assignments are told by their punctuation, and all else by its first letters. */
#include "frontend/classify.h"

#include "frontend/grammar.h"

#include <string.h>

typedef struct {
    const char *keyword;
    StatementKind kind;
    int shape;
    const char *refusal;
    char before; /* the character that must follow, if any */
} Keyword;

#define KEYWORD(text, kind, shape)             \
    {                                          \
        text, STATEMENT_##kind, shape, NULL, 0 \
    }
#define REFUSED(text, kind, shape, refusal)       \
    {                                             \
        text, STATEMENT_##kind, shape, refusal, 0 \
    }
#define BEFORE_PARENTHESIS(text, kind, shape, refusal) \
    {                                                  \
        text, STATEMENT_##kind, shape, refusal, '('    \
    }

/* The first match wins. The commonest come first. */
static const Keyword keywords[] = {
    KEYWORD("CALL", CALL, AS_VALUE),
    KEYWORD("CONTINUE", CONTINUE, AS_BARE),
    KEYWORD("END IF", END_IF, AS_NAMED),
    KEYWORD("END DO", END_DO, AS_NAMED),
    KEYWORD("GO TO", GOTO, AS_GOTO),
    BEFORE_PARENTHESIS("ELSE IF", ELSE_IF, AS_THEN, NULL),
    KEYWORD("ELSE WHERE", ELSEWHERE, AS_OPTIONS),
    KEYWORD("ELSE", ELSE, AS_NAMED),
    KEYWORD("RETURN", RETURN, AS_VALUE),

    KEYWORD("INTEGER", DECLARATION, AS_DECLARATION),
    KEYWORD("REAL", DECLARATION, AS_DECLARATION),
    KEYWORD("DOUBLE PRECISION", DECLARATION, AS_DECLARATION),
    KEYWORD("DOUBLE COMPLEX", DECLARATION, AS_DECLARATION),
    KEYWORD("COMPLEX", DECLARATION, AS_DECLARATION),
    KEYWORD("LOGICAL", DECLARATION, AS_DECLARATION),
    KEYWORD("CHARACTER", DECLARATION, AS_DECLARATION),
    KEYWORD("BYTE", DECLARATION, AS_DECLARATION),
    KEYWORD("DO", DO, AS_DO),

    KEYWORD("WRITE", IO, AS_TRANSFER),
    BEFORE_PARENTHESIS("READ", IO, AS_TRANSFER, NULL),
    KEYWORD("READ", IO, AS_PRINT),
    KEYWORD("PRINT", IO, AS_PRINT),
    KEYWORD("OPEN", IO, AS_TRANSFER),
    KEYWORD("CLOSE", IO, AS_TRANSFER),
    KEYWORD("INQUIRE", IO, AS_TRANSFER),
    KEYWORD("REWIND", IO, AS_POSITION),
    KEYWORD("BACKSPACE", IO, AS_POSITION),
    KEYWORD("END FILE", IO, AS_POSITION),
    KEYWORD("FLUSH", IO, AS_POSITION),
    BEFORE_PARENTHESIS("FORMAT", FORMAT, 0, NULL),

    KEYWORD("DIMENSION", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("EXTERNAL", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("INTRINSIC", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("SAVE", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("VOLATILE", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("INTENT", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("ALLOCATABLE", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("TARGET", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("IMPLICIT NONE", IMPLICIT_NONE, AS_OPTIONS),
    KEYWORD("IMPLICIT", IMPLICIT, AS_IMPLICIT),
    KEYWORD("PARAMETER", PARAMETER, AS_CONDITION),
    KEYWORD("COMMON", COMMON, AS_GROUPS),
    KEYWORD("NAMELIST", NAMELIST, AS_GROUPS),
    KEYWORD("EQUIVALENCE", EQUIVALENCE, AS_LIST),
    KEYWORD("DATA", DATA, AS_DATA),

    KEYWORD("SELECT CASE", SELECT, AS_CONDITION),
    KEYWORD("CASE DEFAULT", CASE_DEFAULT, AS_NAMED),
    KEYWORD("CASE", CASE, AS_CASE),
    KEYWORD("END SELECT", END_SELECT, AS_NAMED),
    KEYWORD("EXIT", EXIT, AS_NAMED),
    KEYWORD("CYCLE", CYCLE, AS_NAMED),
    KEYWORD("ASSIGN", ASSIGN, AS_ASSIGN),
    KEYWORD("ALLOCATE", ALLOCATE, AS_TYPED),
    KEYWORD("DEALLOCATE", DEALLOCATE, AS_CONDITION),
    KEYWORD("STOP", STOP, AS_VALUE),
    KEYWORD("ERROR STOP", ERROR_STOP, AS_VALUE),
    KEYWORD("PAUSE", PAUSE, AS_VALUE),

    KEYWORD("SUBROUTINE", SUBROUTINE, AS_HEADING),
    KEYWORD("FUNCTION", FUNCTION, AS_HEADING),
    KEYWORD("RECURSIVE", SUBROUTINE, AS_HEADING),
    KEYWORD("PURE", SUBROUTINE, AS_HEADING),
    KEYWORD("IMPURE", SUBROUTINE, AS_HEADING),
    KEYWORD("ELEMENTAL", SUBROUTINE, AS_HEADING),
    BEFORE_PARENTHESIS("EXTRINSIC", SUBROUTINE, AS_HEADING, NULL),
    KEYWORD("ENTRY", ENTRY, AS_ENTRY),
    KEYWORD("PROGRAM", PROGRAM, AS_NAMED),
    KEYWORD("BLOCK DATA", BLOCK_DATA, AS_NAMED),
    KEYWORD("END SUBROUTINE", END, AS_NAMED),
    KEYWORD("END FUNCTION", END, AS_NAMED),
    KEYWORD("END PROGRAM", END, AS_NAMED),
    KEYWORD("END BLOCK DATA", END, AS_NAMED),
    KEYWORD("END MODULE", END, AS_NAMED),

    KEYWORD("MODULE PROCEDURE", SPECIFICS, AS_GENERICS),
    KEYWORD("MODULE", MODULE, AS_NAMED),
    KEYWORD("USE", USE, AS_USE),
    KEYWORD("PUBLIC", ACCESS, AS_GENERICS),
    KEYWORD("PRIVATE", ACCESS, AS_GENERICS),
    KEYWORD("CONTAINS", CONTAINS, AS_BARE),
    KEYWORD("INTERFACE", INTERFACE, AS_GENERICS),
    KEYWORD("ABSTRACT INTERFACE", INTERFACE, AS_BARE),
    KEYWORD("END INTERFACE", END_INTERFACE, AS_GENERICS),
    KEYWORD("IMPORT", IMPORT, AS_GENERICS),
    BEFORE_PARENTHESIS("PROCEDURE", PROCEDURE, AS_PROCEDURE, NULL),
    KEYWORD("PROCEDURE", SPECIFICS, AS_GENERICS),
    BEFORE_PARENTHESIS("TYPE", DECLARATION, AS_DECLARATION, NULL),
    BEFORE_PARENTHESIS("TYPE IS", UNSUPPORTED, 0, "polymorphic types"),
    KEYWORD("TYPE", TYPE, AS_TYPE),
    KEYWORD("SEQUENCE", SEQUENCE, AS_BARE),
    KEYWORD("END TYPE", END_TYPE, AS_NAMED),
    KEYWORD("ENUMERATOR", ENUMERATOR, AS_ENTITIES),
    KEYWORD("ENUM,BIND(C)", ENUM, AS_BARE),
    KEYWORD("END ENUM", END_ENUM, AS_BARE),
    BEFORE_PARENTHESIS("POINTER", UNSUPPORTED, AS_LIST, "Cray pointers"),
    KEYWORD("POINTER", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("OPTIONAL", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("VALUE", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("BIND", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("PROTECTED", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("CONTIGUOUS", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("ASYNCHRONOUS", ATTRIBUTE, AS_ATTRIBUTE),
    KEYWORD("NULLIFY", NULLIFY, AS_CONDITION),
    BEFORE_PARENTHESIS("WHERE", WHERE, AS_CONDITION, NULL),
    KEYWORD("END WHERE", END_WHERE, AS_NAMED),
    BEFORE_PARENTHESIS("FORALL", FORALL, AS_TYPED, NULL),
    KEYWORD("END FORALL", END_FORALL, AS_NAMED),
    KEYWORD("ASSOCIATE", ASSOCIATE, AS_ASSOCIATE),
    KEYWORD("END ASSOCIATE", END_ASSOCIATE, AS_NAMED),
    KEYWORD("BLOCK", BLOCK, AS_BARE),
    KEYWORD("END BLOCK", END_BLOCK, AS_NAMED),

    REFUSED("SUBMODULE", MODULE, 0, "submodules"),
    REFUSED("END SUBMODULE", END, 0, "submodules"),
    REFUSED("CLASS", UNSUPPORTED, 0, "polymorphic types"),
    REFUSED("SELECT TYPE", UNSUPPORTED, 0, "polymorphic types"),
    REFUSED("SELECT RANK", UNSUPPORTED, 0, "assumed-rank arrays"),
    REFUSED("CODIMENSION", UNSUPPORTED, 0, "coarrays"),
    REFUSED("CRITICAL", UNSUPPORTED, 0, "coarrays"),
    REFUSED("END CRITICAL", UNSUPPORTED, 0, "coarrays"),
    REFUSED("SYNC", UNSUPPORTED, 0, "coarrays"),
    REFUSED("STRUCTURE", UNSUPPORTED, 0, "STRUCTURE and RECORD statements"),
    REFUSED("END STRUCTURE", UNSUPPORTED, 0, "STRUCTURE and RECORD statements"),
    REFUSED("RECORD", UNSUPPORTED, 0, "STRUCTURE and RECORD statements"),
    REFUSED("ENCODE", UNSUPPORTED, 0, "ENCODE and DECODE statements"),
    REFUSED("DECODE", UNSUPPORTED, 0, "ENCODE and DECODE statements"),
    KEYWORD("END", END, AS_BARE),
};

int name_length(const char *text)
{
    int length = 0;

    if (g_ascii_isalpha(text[0]))
        while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '$')
            length++;
    return length;
}

/* From an opening parenthesis to just after its match. */
static const char *skip_parentheses(const char *text)
{
    int depth = 0;

    do {
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        text++;
    } while (depth > 0 && *text);
    return text;
}

static bool has_outer_comma(const char *text)
{
    while (*text && *text != ',')
        text = *text == '(' || *text == '[' ? skip_parentheses(text) : text + 1;
    return *text == ',';
}

/* The `=` after a leading variable, as in `A(I)%B(2:3)=`; or NULL. */
static const char *find_assignment(const char *text)
{
    if (!g_ascii_isalpha(*text))
        return NULL;
    for (text += name_length(text); *text == '(' || *text == '%';)
        text = *text == '(' ? skip_parentheses(text) : text + 1 + name_length(text + 1);
    return *text == '=' ? text : NULL;
}

/* Whether what starts like a declaration goes on as `FUNCTION F(X)`. */
static bool is_function_heading(const char *text)
{
    while (*text && !strchr(",:=/", *text) && !g_str_has_prefix(text, "FUNCTION"))
        text = *text == '(' ? skip_parentheses(text) : text + 1;
    if (*text != 'F')
        return false;
    text += strlen("FUNCTION");
    int length = name_length(text);

    return length > 0 && text[length] == '(' && !g_ascii_isdigit(text[length + 1]);
}

/* How much of `text` spells the keyword; 0 if it does not. */
static int match(const char *text, const Keyword *keyword)
{
    int length = 0;

    for (const char *letter = keyword->keyword; *letter; letter++)
        if (*letter != ' ' && *letter != text[length++])
            return 0;
    return !keyword->before || text[length] == keyword->before ? length : 0;
}

static Classification classify_if(const SourceStatement *source, int start)
{
    const char *rest = skip_parentheses(source->text + start);

    if (strcmp(rest, "THEN") == 0)
        return (Classification){STATEMENT_IF_THEN, "IF", AS_THEN, NULL, start, source->length};
    if (g_ascii_isdigit(*rest))
        return (Classification){STATEMENT_ARITHMETIC_IF, "IF", AS_ARITHMETIC_IF, NULL, start,
                                source->length};
    return (Classification){STATEMENT_IF, "IF",  AS_CONDITION,
                            NULL,         start, (int)(rest - source->text)};
}

static Classification classify_by_keyword(const SourceStatement *source, int start,
                                          Position position)
{
    const char *text = source->text + start;

    for (const Keyword *row = keywords; row < keywords + G_N_ELEMENTS(keywords); row++) {
        int length = row->keyword[0] == text[0] ? match(text, row) : 0;

        if (length == 0 || (row->kind == STATEMENT_END && row->shape == AS_BARE && text[length]))
            continue;
        if (row->kind == STATEMENT_SPECIFICS && row->keyword[0] == 'M' && position == BETWEEN_UNITS)
            continue;
        if (row->kind == STATEMENT_MODULE && position == BETWEEN_PROCEDURES)
            return (Classification){STATEMENT_SUBROUTINE, row->keyword, 0,
                                    "submodules",         start,        source->length};
        if (row->kind == STATEMENT_WHERE || row->kind == STATEMENT_FORALL)
            return (Classification){
                row->kind, row->keyword,   row->shape,
                NULL,      start + length, (int)(skip_parentheses(text + length) - source->text)};
        if (row->shape == AS_DECLARATION && position != WITHIN_UNIT && is_function_heading(text))
            return (Classification){STATEMENT_FUNCTION, "FUNCTION", AS_HEADING,
                                    row->refusal,       start,      source->length};
        /* In these two shapes the first word is one of several, which the scanner reads. */
        if (row->shape != AS_DECLARATION && row->shape != AS_HEADING)
            start += length;
        return (Classification){row->kind,    row->keyword, row->shape,
                                row->refusal, start,        source->length};
    }
    /* What has an `=` was meant as an assignment, and the grammar can say what is wrong with it. */
    if (strchr(text, '='))
        return (Classification){STATEMENT_ASSIGNMENT, "assignment", AS_ASSIGNMENT, NULL, start,
                                source->length};
    return (Classification){STATEMENT_UNKNOWN, "", 0, NULL, start, source->length};
}

Classification classify(const SourceStatement *source, int start, Position position)
{
    const char *text = source->text + start, *equals = find_assignment(text);

    if (equals && text[0] == 'D' && text[1] == 'O') {
        /* In free form a blank shows that DO is a word, even if the comma is missing. */
        if (has_outer_comma(equals) || (equals > text + 2 && source->places[start + 2].after_blank))
            return (Classification){STATEMENT_DO, "DO", AS_DO, NULL, start + 2, source->length};
    }
    if (equals)
        return (Classification){STATEMENT_ASSIGNMENT, "assignment", AS_ASSIGNMENT, NULL, start,
                                source->length};
    if (text[0] == 'I' && text[1] == 'F' && text[2] == '(')
        return classify_if(source, start + 2);
    return classify_by_keyword(source, start, position);
}
