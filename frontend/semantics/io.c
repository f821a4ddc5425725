/* Checks the specifiers of an I/O statement. */
#include "frontend/semantics/io.h"

#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/io_list.h"
#include "frontend/semantics/label.h"
#include "frontend/semantics/reference.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

enum {
    READ = 1 << IO_READ,
    WRITE = 1 << IO_WRITE,
    TRANSFER = READ | WRITE,
    OPEN = 1 << IO_OPEN,
    CLOSE = 1 << IO_CLOSE,
    INQUIRE = 1 << IO_INQUIRE,
    ANY = (2 << IO_FLUSH) - 1,
};

typedef struct {
    const char *keyword;
    BaseType type; /* TYPE_NONE for a label */
    int read_by;   /* the statements that take its value */
    int set_by;    /* those that store into it */
} Specifier;

static const Specifier specifiers[] = {
    {"UNIT", TYPE_INTEGER, ANY, 0},
    {"FMT", TYPE_CHARACTER, TRANSFER, 0},
    {"NML", TYPE_NONE, TRANSFER, 0},
    {"END", TYPE_NONE, READ, 0},
    {"EOR", TYPE_NONE, READ, 0},
    {"ERR", TYPE_NONE, ANY, 0},
    {"IOSTAT", TYPE_INTEGER, 0, ANY},
    {"IOMSG", TYPE_CHARACTER, 0, ANY},
    {"REC", TYPE_INTEGER, TRANSFER, 0},
    {"POS", TYPE_INTEGER, TRANSFER, INQUIRE},
    {"ADVANCE", TYPE_CHARACTER, TRANSFER, 0},
    {"SIZE", TYPE_INTEGER, 0, READ | INQUIRE},
    {"FILE", TYPE_CHARACTER, OPEN | INQUIRE, 0},
    {"STATUS", TYPE_CHARACTER, OPEN | CLOSE, 0},
    {"NEWUNIT", TYPE_INTEGER, 0, OPEN},
    {"ACCESS", TYPE_CHARACTER, OPEN, INQUIRE},
    {"FORM", TYPE_CHARACTER, OPEN, INQUIRE},
    {"RECL", TYPE_INTEGER, OPEN, INQUIRE},
    {"BLANK", TYPE_CHARACTER, OPEN | READ, INQUIRE},
    {"POSITION", TYPE_CHARACTER, OPEN, INQUIRE},
    {"ACTION", TYPE_CHARACTER, OPEN, INQUIRE},
    {"DELIM", TYPE_CHARACTER, OPEN | WRITE, INQUIRE},
    {"PAD", TYPE_CHARACTER, OPEN | READ, INQUIRE},
    {"CONVERT", TYPE_CHARACTER, OPEN, INQUIRE},
    {"DECIMAL", TYPE_CHARACTER, OPEN | TRANSFER, INQUIRE},
    {"ROUND", TYPE_CHARACTER, OPEN | TRANSFER, INQUIRE},
    {"SIGN", TYPE_CHARACTER, OPEN | WRITE, INQUIRE},
    {"ENCODING", TYPE_CHARACTER, OPEN, INQUIRE},
    {"ASYNCHRONOUS", TYPE_CHARACTER, OPEN, INQUIRE},
    {"STREAM", TYPE_CHARACTER, 0, INQUIRE},
    {"IOLENGTH", TYPE_INTEGER, 0, INQUIRE},
    {"EXIST", TYPE_LOGICAL, 0, INQUIRE},
    {"OPENED", TYPE_LOGICAL, 0, INQUIRE},
    {"NAMED", TYPE_LOGICAL, 0, INQUIRE},
    {"NUMBER", TYPE_INTEGER, 0, INQUIRE},
    {"NEXTREC", TYPE_INTEGER, 0, INQUIRE},
    {"NAME", TYPE_CHARACTER, 0, INQUIRE},
    {"SEQUENTIAL", TYPE_CHARACTER, 0, INQUIRE},
    {"DIRECT", TYPE_CHARACTER, 0, INQUIRE},
    {"FORMATTED", TYPE_CHARACTER, 0, INQUIRE},
    {"UNFORMATTED", TYPE_CHARACTER, 0, INQUIRE},
    {"READ", TYPE_CHARACTER, 0, INQUIRE},
    {"WRITE", TYPE_CHARACTER, 0, INQUIRE},
    {"READWRITE", TYPE_CHARACTER, 0, INQUIRE},
};

static IoKind io_kind(const char *keyword)
{
    static const char *const keywords[] = {
        [IO_READ] = "READ",           [IO_WRITE] = "WRITE",      [IO_OPEN] = "OPEN",
        [IO_CLOSE] = "CLOSE",         [IO_INQUIRE] = "INQUIRE",  [IO_REWIND] = "REWIND",
        [IO_BACKSPACE] = "BACKSPACE", [IO_ENDFILE] = "END FILE", [IO_FLUSH] = "FLUSH",
    };

    for (IoKind kind = IO_READ; kind <= IO_FLUSH; kind++)
        if (strcmp(keyword, keywords[kind]) == 0)
            return kind;
    return IO_WRITE; /* PRINT */
}

static bool is_transfer(const Stmt *stmt)
{
    return stmt->io.kind == IO_READ || stmt->io.kind == IO_WRITE;
}

/* ---- Specifiers ---- */

/* A unit or a format: a scalar or a whole array. Any other array goes as a copy. */
static const Expr *resolve_text(Scope *scope, const Syntax *syntax, bool written)
{
    Array text = resolve_io_data(scope, syntax);

    if (written && text.element->type.base == TYPE_CHARACTER)
        require_writable(scope, text.element);
    if (text.shape.rank == 0)
        return text.element;
    Array copy = hoisted_duplicate(scope, text);
    Block back = written ? array_filling(scope, text, copy.element, syntax->span) : NO_STATEMENTS;

    for (int i = 0; i < back.count; i++)
        hoist_release(scope, back.items[i]);
    return copy.whole;
}

static const Expr *resolve_io_unit(Scope *scope, const Stmt *stmt, const Syntax *syntax)
{
    if (!is_transfer(stmt))
        return resolve_typed(scope, syntax, TYPE_INTEGER, "a unit");
    if (syntax->kind == SYNTAX_STAR)
        return NULL;
    const Expr *unit = resolve_text(scope, syntax, stmt->io.kind == IO_WRITE);

    if (unit->type.base == TYPE_CHARACTER ? !variable_of(unit)
                                          : unit->type.base != TYPE_INTEGER || is_whole_array(unit))
        fail(scope, syntax->span, "a unit must be an INTEGER, '*' or a CHARACTER variable");
    return unit;
}

static const Expr *resolve_format(Body *body, const Syntax *syntax)
{
    Scope *scope = body->scope;

    if (syntax->kind == SYNTAX_STAR)
        return NULL;
    const Expr *format = syntax->kind == SYNTAX_INTEGER ? label_expr(scope, syntax)
                                                        : resolve_text(scope, syntax, false);

    if (format->kind == EXPR_LABEL)
        label_use_format(body, format);
    else if (format->type.base != TYPE_CHARACTER && !is_whole_array(format) &&
             !(format->kind == EXPR_NAME && variable_of(format) &&
               format->type.base == TYPE_INTEGER))
        fail(scope, syntax->span,
             "a format must be a label, '*', CHARACTER, an array or an ASSIGNed variable");
    return format;
}

static const Symbol *namelist_of(const Scope *scope, const Syntax *syntax)
{
    const Name *name = syntax->kind == SYNTAX_NAME ? scope_find(scope, syntax->text) : NULL;

    return name && name->symbol.kind == SYMBOL_NAMELIST ? &name->symbol : NULL;
}

static const Expr *resolve_specifier(Body *body, const Stmt *stmt, const Specifier *specifier,
                                     const Syntax *syntax)
{
    Scope *scope = body->scope;

    if (strcmp(specifier->keyword, "UNIT") == 0)
        return resolve_io_unit(scope, stmt, syntax);
    if (strcmp(specifier->keyword, "FMT") == 0)
        return resolve_format(body, syntax);
    if (strcmp(specifier->keyword, "NML") == 0) {
        if (!namelist_of(scope, syntax))
            fail(scope, syntax->span, "NML needs the name of a NAMELIST group");
        return placed(expr_name(scope->arena, namelist_of(scope, syntax)), syntax->span);
    }
    if (specifier->type == TYPE_NONE) {
        Expr *label = (Expr *)label_expr(scope, syntax);

        label_branch(body, &label->label, label->span);
        return label;
    }
    const Expr *value = resolve_typed(scope, syntax, specifier->type, specifier->keyword);

    if (specifier->set_by & 1 << stmt->io.kind)
        require_writable(scope, value);
    return value;
}

/* The unit may come first without its keyword, and then the format or the NAMELIST group. */
static const char *keyword_of(Scope *scope, const Stmt *stmt, const Syntax *item)
{
    int position = stmt->io.specifier_count;

    if (item->kind == SYNTAX_KEYWORD)
        return item->text;
    if (position > is_transfer(stmt))
        fail(scope, item->span, "this specifier needs its keyword, as in IOSTAT=");
    return position == 0 ? "UNIT" : namelist_of(scope, item) ? "NML" : "FMT";
}

static void add_specifier(Body *body, Stmt *stmt, const char *statement, const Syntax *item)
{
    const char *keyword = keyword_of(body->scope, stmt, item);
    const Specifier *row = specifiers, *end = specifiers + G_N_ELEMENTS(specifiers);

    while (row < end && strcmp(row->keyword, keyword) != 0)
        row++;
    if (row == end || !((row->read_by | row->set_by) & 1 << stmt->io.kind))
        fail(body->scope, item->span, "%s= is unknown or not supported in %s", keyword, statement);
    if (stmt_specifier(stmt, keyword))
        fail(body->scope, item->span, "%s is given twice", keyword);
    const Expr *value =
        resolve_specifier(body, stmt, row, item->kind == SYNTAX_KEYWORD ? item->first : item);

    stmt->io.specifiers[stmt->io.specifier_count++] = (IoSpecifier){row->keyword, value};
}

static const char *conflict(const Stmt *stmt, const Statement *statement)
{
    const IoSpecifier *unit = stmt_specifier(stmt, "UNIT"), *format = stmt_specifier(stmt, "FMT");
    bool namelist = stmt_specifier(stmt, "NML");

    if (stmt_specifier(stmt, "IOLENGTH"))
        return stmt->io.specifier_count > 1 || !statement->items
                   ? "IOLENGTH= stands alone, before a list of items"
                   : NULL;
    if (stmt->io.kind == IO_INQUIRE && !unit == !stmt_specifier(stmt, "FILE"))
        return "INQUIRE needs a UNIT or a FILE, and not both";
    if (is_transfer(stmt)
            ? !unit
            : stmt->io.kind != IO_INQUIRE && !unit == !stmt_specifier(stmt, "NEWUNIT"))
        return "this statement needs one unit";
    if (!is_transfer(stmt))
        return statement->items ? "only READ, WRITE and PRINT take a list of items" : NULL;
    if (namelist && (format || statement->items))
        return "a NAMELIST group takes the place of both the format and the items";
    if (!format && !namelist && (!unit->value || unit->value->type.base == TYPE_CHARACTER))
        return "this unit needs a format";
    if (stmt_specifier(stmt, "REC") &&
        (namelist || (format && !format->value) || stmt_specifier(stmt, "END")))
        return "REC= cannot go with END=, a NAMELIST group or the format '*'";
    return NULL;
}

void read_io_statement(Body *body, const Statement *statement)
{
    Scope *scope = body->scope;
    Stmt *stmt = body_emit(body, STMT_IO);

    stmt->io.kind = io_kind(statement->keyword);
    stmt->io.specifiers = NEW_ARRAY(scope->arena, IoSpecifier, syntax_count(statement->head));
    for (const Syntax *item = statement->head; item; item = item->next)
        add_specifier(body, stmt, statement->keyword, item);
    const char *problem = conflict(stmt, statement);

    if (problem)
        fail(scope, statement->span, "%s", problem);
    resolve_io_list(scope, stmt, statement->items);
}
