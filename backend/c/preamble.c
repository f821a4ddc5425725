/* What a file needs before its functions: headers, run-time support, and flags to build it. */
#include "backend/c/library.h"
#include "backend/c/state.h"

#include <string.h>

typedef struct {
    const char *condition; /* or NULL */
    const char *text;
} Need;

static void add_need(CWriter *writer, GPtrArray *needs, const char *condition, const char *text)
{
    for (guint i = 0; i < needs->len; i++) {
        const Need *need = needs->pdata[i];

        if (strcmp(need->text, text) == 0 && g_strcmp0(need->condition, condition) == 0)
            return;
    }

    Need *need = NEW(writer->lasting, Need);

    *need = (Need){c_keep(writer, condition), c_keep(writer, text)};
    g_ptr_array_add(needs, need);
}

void c_need_include(CWriter *writer, const char *condition, const char *header)
{
    add_need(writer, writer->includes, condition, c_concat(writer, "#include <", header, ">\n"));
}

void c_need_definition(CWriter *writer, const char *condition, const char *text)
{
    add_need(writer, writer->definitions, condition, text);
}

void c_allow(CWriter *writer, const char *warning)
{
    c_need_definition(writer, NULL,
                      c_concat(writer, "#pragma GCC diagnostic ignored \"-W", warning, "\""));
}

void c_take_types(CWriter *writer, GString *out)
{
    for (guint i = 0; i < writer->definitions->len; i++) {
        const char *text = ((const Need *)writer->definitions->pdata[i])->text;

        if (g_str_has_prefix(text, "struct ") || g_str_has_prefix(text, "DEFINE_ARRAY"))
            g_string_append_printf(out, "%s\n\n", text);
    }
    g_ptr_array_set_size(writer->definitions, 0);
}

static void add_flag(CWriter *writer, GPtrArray *flags, const char *flag)
{
    if (!g_ptr_array_find_with_equal_func(flags, flag, g_str_equal, NULL))
        g_ptr_array_add(flags, (void *)c_keep(writer, flag));
}

void c_need_compile_flag(CWriter *writer, const char *flag)
{
    add_flag(writer, writer->compile_flags, flag);
}

void c_need_link_flag(CWriter *writer, const char *flag)
{
    add_flag(writer, writer->link_flags, flag);
}

static const char *condition_at(const GPtrArray *needs, guint index)
{
    return index < needs->len ? ((const Need *)needs->pdata[index])->condition : NULL;
}

/* Neighbours with one condition share its `#if`. */
static void append_needs(GString *out, const GPtrArray *needs, const char *separator)
{
    for (guint i = 0; i < needs->len; i++) {
        const Need *need = needs->pdata[i];

        if (need->condition && (i == 0 || g_strcmp0(condition_at(needs, i - 1), need->condition)))
            g_string_append_printf(out, "#if %s\n", need->condition);
        g_string_append(out, need->text);
        if (!g_str_has_suffix(need->text, "\n"))
            g_string_append_c(out, '\n');
        if (need->condition && g_strcmp0(condition_at(needs, i + 1), need->condition))
            g_string_append(out, "#endif\n");
        g_string_append(out, separator);
    }
}

static int compare_includes(const void *a, const void *b)
{
    const Need *first = *(const Need *const *)a, *second = *(const Need *const *)b;
    int order = g_strcmp0(first->condition, second->condition);

    return order != 0 ? order : strcmp(first->text, second->text);
}

void c_preamble(CWriter *writer, GString *out, const char *code)
{
    Selection *selection = selection_new(writer->arena, arena_string(writer->arena));

    for (guint i = 0; i < writer->definitions->len; i++)
        library_select(writer->library, selection, ((Need *)writer->definitions->pdata[i])->text);
    library_select(writer->library, selection, code);
    for (guint i = 0; i < selection->headers->len; i++)
        c_need_include(writer, NULL, selection->headers->pdata[i]);
    if (selection->libgfortran)
        c_need_link_flag(writer, "-lgfortran");

    g_ptr_array_sort(writer->includes, compare_includes);
    append_needs(out, writer->includes, "");
    if (writer->includes->len > 0)
        g_string_append_c(out, '\n');
    g_string_append(out, selection->pieces->str);
    append_needs(out, writer->definitions, "\n");
}
