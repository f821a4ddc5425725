/* The names that Fortran's have in C: lower case, and upper case for constants and macros. */
#include "backend/c/names.h"

#include "backend/c/library.h"
#include "backend/c/path.h"
#include "backend/c/storage.h"
#include "frontend/build.h"

#include <string.h>

typedef enum { NAME_UNUSED, NAME_TAKEN, NAME_RELEASED } NameState;

static NameState state_of(const CWriter *writer, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(writer->routine->taken, name));
}

static void set_state(CWriter *writer, const char *name, NameState state)
{
    g_hash_table_insert(writer->routine->taken, (void *)name, GINT_TO_POINTER(state));
}

const char *c_external_name(CWriter *writer, const char *name)
{
    return c_concat(writer, c_lower(writer, name), "_");
}

static bool is_reserved(const CWriter *writer, const char *name)
{
    return library_reserves(writer->library, name) ||
           (writer->for_header && library_reserved_in_cpp(name));
}

const char *c_unreserved(CWriter *writer, const char *name)
{
    return is_reserved(writer, name) ? c_concat(writer, name, "_") : name;
}

const char *c_labelled_name(CWriter *writer, const char *label)
{
    const char *name = g_hash_table_lookup(writer->labelled, label);

    if (name)
        return name;

    g_autoptr(GString) stem = g_string_new(label);

    if (g_string_replace(stem, "_MOD_", "_", 1) > 0 && g_str_has_prefix(label, "__"))
        g_string_erase(stem, 0, 2);
    g_string_replace(stem, ".", "_", 0);

    /* What BIND names may be declared in a header of C's library too, with other types. */
    if (strcmp(stem->str, label) == 0 && !writer->for_header && !g_str_has_suffix(label, "_"))
        g_string_append(stem, "_c");
    name = c_unreserved(writer, stem->str);
    for (int number = 2;
         g_hash_table_contains(writer->globals, name) && !g_str_has_suffix(label, "_"); number++)
        name = c_format(writer, "%s_%d", stem->str, number);
    name = c_keep(writer, name);
    g_hash_table_insert(writer->labelled, (void *)label, (void *)name);
    g_hash_table_add(writer->globals, (void *)name);
    if (strcmp(name, label) != 0)
        g_hash_table_insert(writer->labels, (void *)name, (void *)label);
    return name;
}

const char *c_linker_name(CWriter *writer, const char *name)
{
    const char *label = g_hash_table_lookup(writer->labels, name);

    return label ? c_concat(writer, " __asm__(\"", label, "\")") : "";
}

/* The first of `stem`, `stem2`, `stem3`... that is not in use, nor in `also`. */
static const char *take_name(CWriter *writer, const char *stem, bool may_reuse, GHashTable *also)
{
    const char *name = stem = c_unreserved(writer, plain_name(writer->arena, stem));

    for (int number = 2;; number++) {
        NameState state = state_of(writer, name);

        if ((state == NAME_UNUSED || (state == NAME_RELEASED && may_reuse)) &&
            !g_hash_table_contains(writer->globals, name) &&
            !(also && g_hash_table_contains(also, name)))
            break;
        name = c_format(writer, "%s%s%d", stem, g_ascii_isdigit(stem[strlen(stem) - 1]) ? "_" : "",
                        number);
        name = c_unreserved(writer, name);
    }
    set_state(writer, name, NAME_TAKEN);
    return name;
}

const char *c_unit_name(CWriter *writer, const char *stem)
{
    return take_name(writer, stem, false, NULL);
}

const char *c_static_name(CWriter *writer, const char *stem)
{
    const char *name = take_name(writer, stem, false, writer->statics);

    g_hash_table_add(writer->statics, (void *)c_keep(writer, name));
    return name;
}

const char *c_fresh_name(CWriter *writer, const char *stem)
{
    const char *name = take_name(writer, c_concat(writer, stem), true, NULL);

    g_ptr_array_add(writer->function->fresh, (void *)name);
    return name;
}

void c_release_names(CWriter *writer, guint first)
{
    GPtrArray *fresh = writer->function->fresh;

    for (guint i = first; i < fresh->len; i++)
        set_state(writer, fresh->pdata[i], NAME_RELEASED);
    g_ptr_array_set_size(fresh, (int)MIN(first, fresh->len));
}

void c_set_name(CWriter *writer, const Symbol *symbol, const char *name)
{
    g_hash_table_insert(writer->routine->names, (void *)symbol, (void *)name);
}

const char *c_name(CWriter *writer, const Symbol *symbol)
{
    const char *name = g_hash_table_lookup(writer->routine->names, symbol);

    if (name)
        return name;
    if (c_is_global(symbol))
        name = c_labelled_name(writer, symbol->storage->common);
    else if (symbol->kind == SYMBOL_CONSTANT)
        name = c_unit_name(writer, symbol->name);
    else if (symbol->assumed_shape)
        name = c_unit_name(writer, c_concat(writer, c_lower(writer, symbol->name), "_array"));
    else if (symbol->part)
        name = c_unit_name(writer, c_part_stem(writer, symbol));
    else if (symbol->kind == SYMBOL_STATEMENT_FUNCTION)
        name = c_static_name(writer, c_lower(writer, symbol->name));
    else
        name = c_unit_name(writer, c_lower(writer, symbol->name));
    c_set_name(writer, symbol, name);
    return name;
}

void c_name_symbols(CWriter *writer)
{
    const GPtrArray *symbols = writer->routine->unit->symbols;

    for (guint i = 0; i < symbols->len; i++) {
        const Symbol *symbol = symbols->pdata[i];

        if (!symbol->temporary && (symbol->dummy || symbol->kind == SYMBOL_VARIABLE))
            c_name(writer, symbol);
    }
}
