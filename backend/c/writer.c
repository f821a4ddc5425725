/* Lines and blocks of C. */
#include "backend/c/writer.h"

#include "backend/c/fold.h"
#include "backend/c/library.h"
#include "backend/c/literal.h"
#include "backend/c/names.h"
#include "backend/c/state.h"

#include <string.h>

typedef struct {
    bool for_prepared; /* opened to hold prepared lines, not by c_open */
    guint first_fresh;
} OpenBlock;

Function *c_function_new(CWriter *writer, GString *text)
{
    Function *function = NEW(writer->arena, Function);

    function->text = text;
    function->blocks = arena_array(writer->arena, sizeof(OpenBlock));
    function->borrowed = arena_map(writer->arena);
    function->pooled = arena_map(writer->arena);
    function->exits = arena_list(writer->arena);
    function->fresh = arena_list(writer->arena);
    function->prepared = arena_list(writer->arena);
    function->first_prepared = G_MAXUINT;
    return function;
}

CWriter *c_writer_new(Arena *arena, const PlanOptions *options, GString *out)
{
    CWriter *writer = NEW(arena, CWriter);

    *writer = (CWriter){
        .arena = arena,
        .passing = arena,
        .lasting = arena,
        .plan_options = options,
        .library = library_new(arena),
        .includes = arena_list(arena),
        .definitions = arena_list(arena),
        .compile_flags = arena_list(arena),
        .link_flags = arena_list(arena),
        .labelled = arena_text_map(arena),
        .labels = arena_text_map(arena),
        .globals = arena_text_map(arena),
        .statics = arena_text_map(arena),
        .procedure_named = arena_text_map(arena),
        .procedures = arena_list(arena),
        .symbol_procedures = arena_map(arena),
        .commons = arena_list(arena),
        .views = arena_map(arena),
        .usages = arena_map(arena),
        .records = arena_text_map(arena),
        .registered = arena_map(arena),
        .routine = NEW(arena, Routine),
    };
    writer->routine->taken = arena_text_map(arena);
    writer->function = c_function_new(writer, out);
    return writer;
}

Arena *c_arena(const CWriter *writer)
{
    return writer->passing;
}

const PlanOptions *c_plan_options(const CWriter *writer)
{
    return writer->plan_options;
}

/* ---- Text ---- */

const char *c_concat_list(CWriter *writer, const char *const *parts)
{
    size_t length = 0;

    for (const char *const *part = parts; *part; part++)
        length += strlen(*part);

    char *text = arena_alloc(writer->arena, length + 1), *end = text;

    for (const char *const *part = parts; *part; part++)
        end = stpcpy(end, *part);
    return text;
}

const char *c_join(CWriter *writer, const GPtrArray *parts, const char *separator)
{
    const char **list = NEW_ARRAY(writer->arena, const char *, 2 * (size_t)parts->len + 1);

    for (size_t i = 0; i < parts->len; i++) {
        list[2 * i] = i > 0 ? separator : "";
        list[2 * i + 1] = parts->pdata[i];
    }
    return c_concat_list(writer, list);
}

const char *c_keep(CWriter *writer, const char *text)
{
    return text ? arena_strndup(writer->lasting, text, strlen(text)) : NULL;
}

const char *c_lower(CWriter *writer, const char *text)
{
    char *lower = arena_strndup(writer->arena, text, strlen(text));

    for (char *c = lower; *c; c++)
        *c = g_ascii_tolower(*c);
    return lower;
}

/* ---- Lines and blocks ---- */

static void mark_line(CWriter *writer)
{
    Function *function = writer->function;
    Span span = function->span;

    if (!writer->options.line_directives || !span.file)
        return;
    g_string_append_printf(function->text, "#line %d", span_line(span));
    if (span.file != function->marked.file)
        g_string_append_printf(function->text, " %s", c_quoted(writer, span_path(span)));
    g_string_append_c(function->text, '\n');
    function->marked = span;
}

static void put_line(CWriter *writer, const char *line)
{
    Function *function = writer->function;

    if (line[0] == '#') {
        g_string_append(function->text, line);
        g_string_append_c(function->text, '\n');
        return;
    }
    if (strcmp(line, "}") != 0)
        mark_line(writer);
    fold_line(function->text, INDENT_WIDTH * function->depth, line);
}

static void push_block(Function *function, bool for_prepared)
{
    OpenBlock block = {for_prepared, function->fresh->len};

    if (for_prepared)
        block.first_fresh = MIN(block.first_fresh, function->first_prepared);
    g_array_append_val(function->blocks, block);
    function->depth++;
}

static OpenBlock *innermost_block(const Function *function)
{
    GArray *blocks = function->blocks;

    return blocks->len > 0 ? &g_array_index(blocks, OpenBlock, blocks->len - 1) : NULL;
}

static void pop_block(CWriter *writer)
{
    Function *function = writer->function;

    c_release_names(writer, innermost_block(function)->first_fresh);
    g_array_set_size(function->blocks, function->blocks->len - 1);
    function->depth--;
}

static void put_prepared(CWriter *writer)
{
    Function *function = writer->function;

    for (guint i = 0; i < function->prepared->len; i++)
        put_line(writer, function->prepared->pdata[i]);
    g_ptr_array_set_size(function->prepared, 0);
    function->first_prepared = G_MAXUINT;
}

static void begin_line(CWriter *writer)
{
    Function *function = writer->function;
    const OpenBlock *block = innermost_block(function);

    if (function->prepared->len == 0)
        return;
    if (!function->declaring && !(block && block->for_prepared)) {
        put_line(writer, "{");
        push_block(function, true);
    }
    put_prepared(writer);
}

/* Declares `line`, made of the variadic arguments. */
#define FORMAT_LINE(writer, format)                                       \
    va_list arguments;                                                    \
    va_start(arguments, format);                                          \
    const char *line = arena_vprintf((writer)->arena, format, arguments); \
    va_end(arguments)

void c_prepare(CWriter *writer, const char *format, ...)
{
    FORMAT_LINE(writer, format);
    g_ptr_array_add(writer->function->prepared, (void *)line);
}

const char *c_prepared_name(CWriter *writer, const char *stem)
{
    Function *function = writer->function;

    function->first_prepared = MIN(function->first_prepared, function->fresh->len);
    return c_fresh_name(writer, stem);
}

void c_line(CWriter *writer, const char *format, ...)
{
    FORMAT_LINE(writer, format);
    begin_line(writer);
    put_line(writer, line);
}

void c_open(CWriter *writer, const char *format, ...)
{
    FORMAT_LINE(writer, format);
    begin_line(writer);
    put_line(writer, c_concat(writer, line, line[0] ? " {" : "{"));
    push_block(writer->function, false);
}

void c_close_prepared(CWriter *writer, int depth)
{
    Function *function = writer->function;

    while (function->depth > depth && innermost_block(function)->for_prepared) {
        pop_block(writer);
        put_line(writer, "}");
    }
}

/* Lines that are prepared by now go into the new block. */
void c_reopen(CWriter *writer, const char *format, ...)
{
    FORMAT_LINE(writer, format);
    c_close_prepared(writer, 0);
    pop_block(writer);
    put_line(writer, c_concat(writer, "} ", line, " {"));
    push_block(writer->function, false);
    put_prepared(writer);
}

void c_close_with(CWriter *writer, const char *text)
{
    c_close_prepared(writer, 0);
    pop_block(writer);
    put_line(writer, c_concat(writer, "}", text));
}

void c_close(CWriter *writer)
{
    c_close_with(writer, "");
}

void c_label(CWriter *writer, const char *name, bool before_statement)
{
    Function *function = writer->function;

    fold_line(function->text, INDENT_WIDTH * (function->depth - 1),
              c_concat(writer, name, before_statement ? ":" : ":;"));
}

void c_blank_line(CWriter *writer)
{
    GString *text = writer->function->text;

    if (text->len >= 2 && !strchr("{:\n", text->str[text->len - 2]))
        g_string_append_c(text, '\n');
}
