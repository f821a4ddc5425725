/* I/O statements in C, over the layer in backend/runtime. A simple READ or WRITE is one call; other
 * statements name their specifiers, as members of libgfortran's parameter block. */
#include "backend/c/io.h"

#include "analysis/access.h"
#include "backend/c/io_list.h"
#include "backend/c/literal.h"
#include "backend/c/names.h"
#include "backend/c/reference.h"
#include "backend/c/shape.h"
#include "backend/c/stmt.h"
#include "backend/c/text.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

#include <string.h>

static const char *const macros[] = {
    [IO_READ] = "READ",           [IO_WRITE] = "WRITE",     [IO_OPEN] = "OPEN",
    [IO_CLOSE] = "CLOSE",         [IO_INQUIRE] = "INQUIRE", [IO_REWIND] = "REWIND",
    [IO_BACKSPACE] = "BACKSPACE", [IO_ENDFILE] = "ENDFILE", [IO_FLUSH] = "FLUSH",
};

static const struct {
    const char *keyword, *flag, *outcome;
} branches[] = {
    {"ERR", "CATCH_ERROR", "IO_ERROR"},
    {"END", "CATCH_END", "IO_END"},
    {"EOR", "CATCH_END_OF_RECORD", "IO_END_OF_RECORD"},
};

/* A parameter block, as it is being filled in. */
typedef struct {
    CWriter *writer;
    const Stmt *stmt;
    GPtrArray *members, *flags;
    GPtrArray *afterwards; /* lines that copy results to variables of another kind */
} Control;

static bool is_among(CWriter *writer, const char *keyword, const char *keywords)
{
    return strstr(keywords, c_concat(writer, " ", keyword, " ")) != NULL;
}

static void set_member(Control *control, const char *name, const char *value)
{
    g_ptr_array_add(control->members, (void *)c_concat(control->writer, ".", name, " = ", value));
}

static const char *string_value(CWriter *writer, const Expr *value)
{
    Text text = c_text(writer, value);

    if (value->kind == EXPR_STRING)
        return c_concat(writer, "LITERAL(", text.start, ")");
    return c_concat(writer, "STRING(", text.start, ", ", c_text_length(writer, text), ")");
}

/* ---- Formats and units ---- */

/* The name of a constant that holds the FORMAT statement's text; NULL if the label is another's. */
static const char *format_name(CWriter *writer, int label)
{
    const Format *format = g_hash_table_lookup(writer->routine->formats, GINT_TO_POINTER(label));

    if (!format)
        return NULL;

    Symbol *constant = g_hash_table_lookup(writer->routine->made, format);

    if (!constant) {
        Type type = {.base = TYPE_CHARACTER,
                     .kind = 1,
                     .length = expr_integer(writer->arena, INTEGER_TYPE, format->length)};
        Expr *text = expr_new(writer->arena, EXPR_STRING, type, 0, NULL);

        text->string.bytes = format->text;
        text->string.length = format->length;
        constant = c_made_symbol(writer, c_format(writer, "format_%d", label), type);
        constant->kind = SYMBOL_CONSTANT;
        constant->value = text;
        g_hash_table_insert(writer->routine->made, (void *)format, constant);
    }
    return c_base(writer, constant);
}

static bool is_assigned_format(const Expr *format)
{
    return format->kind == EXPR_NAME && format->type.base == TYPE_INTEGER &&
           format->symbol->rank == 0;
}

/* As a C string, or NULL if it cannot be one. */
static const char *plain_format(CWriter *writer, const Expr *format)
{
    if (format->kind == EXPR_LABEL)
        return format_name(writer, format->label);
    if (format->kind == EXPR_STRING &&
        memchr(format->string.bytes, '(', (size_t)format->string.length) &&
        !memchr(format->string.bytes, '\0', (size_t)format->string.length))
        return c_text(writer, format).start;
    if (!is_assigned_format(format))
        return NULL;

    const GPtrArray *labels = writer->function->usage->assigned;
    const char *choice = "\"\"";

    for (guint i = labels->len; i > 0; i--) {
        int label = GPOINTER_TO_INT(labels->pdata[i - 1]);
        const char *name = format_name(writer, label);

        if (name)
            choice =
                c_format(writer, "%s == %d ? %s : %s", c_expr(writer, format), label, name, choice);
    }
    return choice;
}

static const char *format_value(CWriter *writer, const Expr *format)
{
    Arena *arena = writer->arena;

    if (format->kind == EXPR_LABEL)
        return c_concat(writer, "LITERAL(", plain_format(writer, format), ")");
    if (is_assigned_format(format)) {
        const char *name = c_prepared_name(writer, "format");

        c_prepare(writer, "const char *%s = %s;", name, plain_format(writer, format));
        return c_concat(writer, "STRING(", name, ", strlen(", name, "))");
    }
    if (format->type.base == TYPE_CHARACTER &&
        (format->kind != EXPR_NAME || format->symbol->rank == 0))
        return string_value(writer, format);

    /* In an array whose size is not to be trusted, the format ends at its closing parenthesis. */
    const Symbol *array = format->symbol;
    const Shape *shape = c_shape(writer, array);
    const char *start =
        format->kind == EXPR_NAME ? c_base(writer, array) : c_address(writer, format);
    const Expr *size =
        shape->length ? shape->length : expr_integer(arena, INTEGER_TYPE, type_size(array->type));

    if (format->kind != EXPR_NAME || !shape->size || array->dummy)
        return c_concat(writer, "STRING(", start, ", format_length((const char *)", start, "))");
    return c_concat(writer, "STRING(", start, ", ",
                    c_expr(writer, expr_binary(arena, OP_MULTIPLY, shape->size, size)), ")");
}

static const char *unit_number(CWriter *writer, const Stmt *stmt, const Expr *unit)
{
    return unit ? c_expr(writer, unit) : stmt->io.kind == IO_READ ? "5" : "6";
}

static void set_unit(Control *control, const Expr *unit)
{
    CWriter *writer = control->writer;

    if (!unit || unit->type.base != TYPE_CHARACTER) {
        set_member(control, "unit", unit_number(writer, control->stmt, unit));
        return;
    }
    set_member(control, "unit", "INTERNAL_UNIT");
    set_member(control, "internal", string_value(writer, unit));
    if (unit->kind == EXPR_NAME && unit->symbol->rank > 0)
        set_member(control, "records",
                   c_format(writer, "DESCRIBE(%s, IO_CHARACTER, %s, %s)",
                            c_base(writer, unit->symbol), c_text(writer, unit).length,
                            c_expr(writer, c_shape(writer, unit->symbol)->size)));
}

/* ---- Other specifiers ---- */

/* libgfortran stores results as INTEGERs of its own choice of kind. */
static void set_result(Control *control, const char *keyword, const Expr *variable)
{
    CWriter *writer = control->writer;
    const char *member = c_lower(writer, keyword);
    Type type = {.base = variable->type.base,
                 .kind = is_among(writer, keyword, " NEXTREC RECL POS SIZE IOLENGTH ") ? 8 : 4};

    if (variable->type.kind != type.kind) {
        const Expr *copy = c_hoist(
            writer, expr_integer(writer->arena, (Type){.base = TYPE_INTEGER, .kind = type.kind}, 0),
            member);

        g_ptr_array_add(
            control->afterwards,
            (void *)c_format(writer, "%s = %s;", c_target(writer, variable), c_expr(writer, copy)));
        variable = copy;
    }
    set_member(control, member, c_address(writer, variable));
}

static void set_specifier(Control *control, const char *keyword, const Expr *value)
{
    CWriter *writer = control->writer;
    IoKind kind = control->stmt->io.kind;

    if (strcmp(keyword, "UNIT") == 0) {
        set_unit(control, value);
    } else if (!value) {
        g_ptr_array_add(control->flags, "LIST_DIRECTED");
    } else if (strcmp(keyword, "FMT") == 0) {
        set_member(control, "format", format_value(writer, value));
    } else if (strcmp(keyword, "NML") == 0) {
        set_member(control, "nml",
                   c_concat(writer, "LITERAL(\"", c_lower(writer, value->symbol->name), "\")"));
        if (kind == IO_READ)
            g_ptr_array_add(control->flags, "NAMELIST_INPUT");
    } else if (value->type.base == TYPE_CHARACTER) {
        set_member(control, c_lower(writer, keyword), string_value(writer, value));
    } else if (kind != IO_INQUIRE && is_among(writer, keyword, " REC POS RECL ")) {
        set_member(control, c_lower(writer, keyword), c_expr(writer, value));
        g_ptr_array_add(control->flags, (void *)c_concat(writer, "WITH_", keyword));
    } else {
        set_result(control, keyword, value);
    }
}

/* The initializers of the statement's parameter block. */
static const char *fill_control(Control *control)
{
    CWriter *writer = control->writer;
    const Stmt *stmt = control->stmt;

    for (int i = 0; i < stmt->io.specifier_count; i++) {
        IoSpecifier specifier = stmt->io.specifiers[i];

        if (!is_among(writer, specifier.keyword, " ERR END EOR "))
            set_specifier(control, specifier.keyword,
                          specifier.value ? c_without_effects(writer, specifier.value) : NULL);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(branches); i++)
        if (stmt_specifier(stmt, branches[i].keyword))
            g_ptr_array_add(control->flags, (void *)branches[i].flag);
    if (control->flags->len > 0)
        set_member(control, "flags", c_join(writer, control->flags, " | "));
    return c_join(writer, control->members, ", ");
}

static void write_aftermath(const Control *control, const char *outcome)
{
    CWriter *writer = control->writer;

    for (guint i = 0; i < control->afterwards->len; i++)
        c_line(writer, "%s", (const char *)control->afterwards->pdata[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(branches); i++) {
        const IoSpecifier *branch = stmt_specifier(control->stmt, branches[i].keyword);

        if (branch)
            c_goto(writer, c_concat(writer, outcome, " == ", branches[i].outcome),
                   branch->value->label);
    }
}

/* ---- Statements ---- */

static void write_file_statement(Control *control)
{
    CWriter *writer = control->writer;
    const char *outcome =
        c_concat(writer, macros[control->stmt->io.kind], "(", fill_control(control), ")");

    if (!stmt_specifier(control->stmt, "ERR")) {
        c_line(writer, "%s;", outcome);
    } else if (control->afterwards->len > 0) {
        const char *name = c_prepared_name(writer, "outcome");

        c_prepare(writer, "const unsigned %s = %s;", name, outcome);
        outcome = name;
    }
    write_aftermath(control, outcome);
}

static const char *namelist_bounds(CWriter *writer, const Symbol *array)
{
    g_autoptr(GPtrArray) bounds = g_ptr_array_new();

    for (int i = 0; i < array->rank; i++) {
        g_ptr_array_add(bounds, (void *)c_expr(writer, array->dimensions[i].lower));
        g_ptr_array_add(bounds, (void *)c_expr(writer, array->dimensions[i].upper));
    }
    return array->rank > 0 ? c_concat(writer, "(const long[]){", c_join(writer, bounds, ", "), "}")
                           : "NULL";
}

/* `object` is a scalar or a whole array, and `declared` the variable or the component that it is.
 * libgfortran takes a structure, and then each of its components under a name of its own. */
static void write_namelist_object(CWriter *writer, const char *io, const char *name,
                                  const Expr *object, const Symbol *declared)
{
    Arena *arena = writer->arena;
    const Record *record = object->type.record;
    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, object->symbol->rank + 1);

    for (int i = 0; i < object->symbol->rank; i++)
        subscripts[i] = i < declared->rank ? declared->dimensions[i].lower
                                           : object->operands[i - declared->rank];
    const Expr *first = expr_reference(arena, object->symbol, subscripts);

    c_line(writer, "namelist_add(&%s, \"%s\", (IoItem)%s, %d, %s);", io, name,
           record ? c_concat(writer, "STRUCTURE(", c_place(writer, first), ")")
                  : c_io_item(writer, first),
           declared->rank, namelist_bounds(writer, declared));
    for (guint i = 0; record && i < record->components->len; i++) {
        const Symbol *component = record->components->pdata[i];

        write_namelist_object(writer, io,
                              c_concat(writer, name, "%", c_lower(writer, component->name)),
                              expr_component(writer->lasting, first, component), component);
    }
}

static void write_namelist(CWriter *writer, const char *io, const Symbol *group)
{
    for (guint i = 0; i < group->members->len; i++) {
        const Symbol *member = group->members->pdata[i];

        write_namelist_object(writer, io, c_lower(writer, member->name),
                              expr_name(writer->arena, member), member);
    }
}

static void write_transfer(Control *control)
{
    CWriter *writer = control->writer;
    const Stmt *stmt = control->stmt;
    const char *macro = macros[stmt->io.kind], *members = fill_control(control);
    const char *io = c_prepared_name(writer, "io"),
               *outcome = c_concat(writer, "IO_OUTCOME(&", io, ")");
    const IoSpecifier *group = stmt_specifier(stmt, "NML");
    bool catches = stmt_specifier(stmt, "IOSTAT");

    for (size_t i = 0; i < G_N_ELEMENTS(branches); i++)
        catches |= stmt_specifier(stmt, branches[i].keyword) != NULL;
    c_prepare(writer, "Transfer %s = {HERE, %s};", io, members);
    if (group)
        write_namelist(writer, io, group->value->symbol);
    c_line(writer, "BEGIN_%s(&%s);", macro, io);
    c_write_transfers(writer, stmt, io, catches ? c_concat(writer, outcome, " == IO_OK") : NULL);
    c_line(writer, "END_%s(&%s);", macro, io);
    write_aftermath(control, outcome);
}

/* Writes the statement as one call, if it has only an external unit, a plain format and items. */
static bool write_simple_transfer(CWriter *writer, const Stmt *stmt)
{
    const IoSpecifier *unit = stmt_specifier(stmt, "UNIT"), *format = stmt_specifier(stmt, "FMT");

    if (!unit || stmt->io.specifier_count != (format ? 2 : 1) || !expr_is_pure(unit->value) ||
        (unit->value && unit->value->type.base == TYPE_CHARACTER))
        return false;

    const char *text = !format         ? "NULL"
                       : format->value ? plain_format(writer, format->value)
                                       : "\"*\"";
    const char *items = text ? c_io_list(writer, stmt) : NULL;

    if (items)
        c_line(writer, "%s(%s, %s%s);", macros[stmt->io.kind],
               unit_number(writer, stmt, unit->value), text, items);
    return items != NULL;
}

void c_io_statement(CWriter *writer, const Stmt *stmt)
{
    bool transfers = stmt->io.kind == IO_READ || stmt->io.kind == IO_WRITE;

    if (transfers && write_simple_transfer(writer, stmt))
        return;

    g_autoptr(GPtrArray) members = g_ptr_array_new(), flags = g_ptr_array_new(),
                         afterwards = g_ptr_array_new();
    Control control = {writer, stmt, members, flags, afterwards};

    if (transfers || stmt_specifier(stmt, "IOLENGTH"))
        write_transfer(&control);
    else
        write_file_statement(&control);
}
