/* Derived types and descriptors as C structs, each defined once, after those that it holds. */
#include "backend/c/record.h"

#include "backend/c/declare.h"
#include "backend/c/names.h"
#include "frontend/build.h"
#include "frontend/part.h"

#include <string.h>

/* ---- Text ---- */

const char *c_declarator(CWriter *writer, const char *type, const char *name)
{
    return c_concat(writer, type, g_str_has_suffix(type, "*") ? "" : " ", name);
}

const char *c_pointer_to(CWriter *writer, const char *type)
{
    return c_declarator(writer, type, "*");
}

const char *c_component_name(CWriter *writer, const Symbol *component)
{
    return c_unreserved(writer, c_lower(writer, component->name));
}

const char *c_field(CWriter *writer, const char *structure, const char *member)
{
    if (structure[0] != '*')
        return c_concat(writer, structure, ".", member);
    if (structure[1] == '*')
        return c_concat(writer, "(", structure + 1, ")->", member);
    return c_concat(writer, structure + 1, "->", member);
}

const char *c_address_of(CWriter *writer, const char *lvalue)
{
    return lvalue[0] == '*' ? lvalue + 1 : c_concat(writer, "&", lvalue);
}

/* ---- Descriptors ---- */

static const char *const macro_stems[] = {"AT", "POINTEE", "STRING_AT"};

const char *c_array_tag(CWriter *writer, Type type, int rank)
{
    const char *element = c_type(type);
    const char *stem = type.base == TYPE_DERIVED ? strchr(element, ' ') + 1 : element;
    char *tag = arena_printf(writer->arena, "%s_%dd", stem, rank);

    g_strdelimit(tag, " ", '_');
    c_need_definition(writer, NULL,
                      c_format(writer, "DEFINE_ARRAY(%s, %s, %d);", tag, element, rank));
    for (size_t i = 0; i < G_N_ELEMENTS(macro_stems); i++) {
        const char *macro = c_format(writer, "%s%d", macro_stems[i], rank);

        if (!g_hash_table_contains(writer->globals, macro))
            g_hash_table_add(writer->globals, (void *)c_keep(writer, macro));
    }
    return tag;
}

const char *c_element_macro(CWriter *writer, const Symbol *array)
{
    int rank = symbol_own_rank(array);
    bool string = array->type.base == TYPE_CHARACTER;
    bool adjacent = !string && (array->allocatable || array->contiguous);
    const char *macro = c_format(writer, "%s%d", macro_stems[string ? 2 : !adjacent], rank);
    const char *parameters = string ? "a, length" : "a", *index = "(a).offset";

    for (int i = 0; i < rank; i++) {
        parameters = c_format(writer, "%s, %c", parameters, 'i' + i);
        index = i == 0 && adjacent
                    ? c_concat(writer, index, " + (i)")
                    : c_format(writer, "%s + (%c) * (a).axis[%d].stride", index, 'i' + i, i);
    }
    c_need_definition(writer, NULL,
                      c_format(writer,
                               string ? "#define %s(%s) ((a).base + (%s) * (ptrdiff_t)(length))"
                                      : "#define %s(%s) (a).base[%s]",
                               macro, parameters, index));
    return macro;
}

const char *c_object_type(CWriter *writer, const Symbol *symbol)
{
    if (symbol_has_descriptor(symbol))
        return c_concat(writer, "struct ",
                        c_array_tag(writer, symbol->type, symbol_own_rank(symbol)));
    if (!symbol_is_dynamic(symbol))
        return c_type(symbol->type);
    return symbol->deferred_length ? "DeferredString" : c_pointer_to(writer, c_type(symbol->type));
}

/* ---- Derived types ---- */

static bool looks_like_descriptor(const char *tag)
{
    const char *last = strrchr(tag, '_');

    return last && g_ascii_isdigit(last[1]) && g_str_has_suffix(last, "d");
}

/* Types that the units define alike share a struct. False if an earlier one has defined it. */
static bool choose_tag(CWriter *writer, const Record *record)
{
    Type type = record_type(record);
    const char *stem = c_unreserved(writer, c_lower(writer, record->name));
    const char *spelling =
        c_concat(writer, "struct ", stem, looks_like_descriptor(stem) ? "_" : "");
    const Record *other = NULL;

    for (int number = 2; (other = g_hash_table_lookup(writer->records, spelling)) &&
                         !type_equal(type, record_type(other));
         number++)
        spelling = c_format(writer, "struct %s_%d", stem, number);
    ((Record *)record)->spelling = spelling = c_keep(writer, spelling);
    if (!other)
        g_hash_table_insert(writer->records, (void *)spelling, (void *)record);
    return !other;
}

static void register_symbol(CWriter *writer, const Symbol *symbol, GPtrArray *later);

static void define_record(CWriter *writer, const Record *record, GPtrArray *later)
{
    GString *text = arena_string(writer->arena);

    g_string_printf(text, "%s {\n", record->spelling);
    for (guint i = 0; i < record->components->len; i++) {
        const Symbol *component = record->components->pdata[i];

        register_symbol(writer, component, later);
        g_string_append_printf(
            text, "    %s;\n",
            c_fixed_declarator(writer, component, c_component_name(writer, component), NULL));
    }
    g_string_append(text, "};");
    c_need_definition(writer, NULL, text->str);
}

/* A type that is only pointed to may hold the one in hand, so its definition waits in `later`. */
static void register_symbol(CWriter *writer, const Symbol *symbol, GPtrArray *later)
{
    const Record *record = symbol->type.record;

    if (record && g_hash_table_add(writer->registered, (void *)record) &&
        choose_tag(writer, record))
        g_ptr_array_add(later, (void *)record);
    if (record && !symbol_is_dynamic(symbol)) {
        record = g_hash_table_lookup(writer->records, record->spelling);
        if (g_ptr_array_remove(later, (void *)record))
            define_record(writer, record, later);
    }
    if (symbol_has_descriptor(symbol))
        c_array_tag(writer, symbol->type, symbol->rank);
}

void c_register_types(CWriter *writer, const Unit *unit)
{
    g_autoptr(GPtrArray) later = g_ptr_array_new();

    for (guint i = 0; i < unit->symbols->len; i++) {
        register_symbol(writer, unit->symbols->pdata[i], later);
        while (later->len > 0)
            define_record(writer, g_ptr_array_steal_index(later, 0), later);
    }
}
