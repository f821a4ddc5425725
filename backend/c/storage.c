/* COMMON blocks and EQUIVALENCE classes in C. A block is a struct. Members that share bytes are
 * dealt into layers, the anonymous structs of a union; and a block that units lay out differently
 * is a union of their views, each named after the first unit to take it. */
#include "backend/c/storage.h"

#include "analysis/liveness.h"
#include "backend/c/declare.h"
#include "backend/c/initial.h"
#include "backend/c/literal.h"
#include "backend/c/names.h"
#include "backend/c/scope.h"
#include "backend/c/shape.h"
#include "frontend/build.h"
#include "frontend/part.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *fortran_name, *name;
    GPtrArray *views;
    GPtrArray *initialized; /* of Symbol, from all units */
    const Unit *owner;      /* as in Storage */
    bool defined;           /* the owner is in this file */
} Common;

typedef struct {
    const Common *common;
    const char *name;
    const char *layout; /* equal for views that are the same */
    const Storage *storage;
} View;

bool c_is_global(const Symbol *variable)
{
    const Storage *storage = variable->storage;

    return storage && storage->owner && storage->members->len == 1 &&
           storage->members->pdata[0] == variable;
}

static const char *member_name(CWriter *writer, const Symbol *member)
{
    return c_unreserved(writer, c_lower(writer, member->name));
}

static int64_t end_of(const Symbol *member)
{
    return member->offset + symbol_bytes(member);
}

static void add_initialized(GPtrArray *list, const Storage *storage)
{
    for (guint i = 0; i < storage->members->len; i++)
        if (((const Symbol *)storage->members->pdata[i])->initial)
            g_ptr_array_add(list, storage->members->pdata[i]);
}

/* ---- Initial values ---- */

static int compare_offsets(const void *a, const void *b)
{
    int64_t first = (*(const Symbol *const *)a)->offset,
            second = (*(const Symbol *const *)b)->offset;

    return (first > second) - (first < second);
}

static Symbol *member_for_run(CWriter *writer, const Symbol *member, Initializer run, guint number)
{
    Arena *arena = writer->arena;
    Symbol *part = c_made_symbol(writer, c_format(writer, "_data%u", number), member->type);
    Dimension *dimension = NEW(arena, Dimension);

    *dimension =
        (Dimension){expr_integer(arena, LONG_TYPE, 1), expr_integer(arena, LONG_TYPE, run.count)};
    part->rank = 1;
    part->dimensions = dimension;
    part->offset = member->offset + run.offset * type_size(member->type);
    part->initial = arena_array(arena, sizeof run);
    run.offset = 0;
    g_array_append_val(part->initial, run);
    return part;
}

/* C initializes one member of a union. These are the members that form that layer of `storage`:
 * the initialized ones if they can, or else a new one for each run of values. */
static GPtrArray *initial_layer(CWriter *writer, GPtrArray *initialized, const Storage *storage)
{
    GPtrArray *runs = arena_list(writer->arena), *layer = arena_list(writer->arena);
    bool fit = true;

    g_ptr_array_sort(initialized, compare_offsets);
    for (guint i = 0; i < initialized->len; i++) {
        const Symbol *member = initialized->pdata[i];

        fit &= member->storage == storage &&
               (i == 0 || end_of(initialized->pdata[i - 1]) <= member->offset);
    }
    if (fit)
        return initialized;
    for (guint i = 0; i < initialized->len; i++) {
        const Symbol *member = initialized->pdata[i];

        for (guint k = 0; k < member->initial->len; k++)
            g_ptr_array_add(runs, member_for_run(writer, member,
                                                 g_array_index(member->initial, Initializer, k),
                                                 runs->len + 1));
    }
    g_ptr_array_sort(runs, compare_offsets);
    for (guint i = 0; i < runs->len; i++)
        if (layer->len == 0 ||
            end_of(layer->pdata[layer->len - 1]) <= ((Symbol *)runs->pdata[i])->offset)
            g_ptr_array_add(layer, runs->pdata[i]);
    return layer;
}

/* Ends the declaration of `name`, whose type's block is open. */
static void end_declaration(CWriter *writer, const char *name, const char *view,
                            const GPtrArray *initialized)
{
    if (initialized->len == 0) {
        c_close_with(writer, c_concat(writer, " ", name, ";"));
        return;
    }
    c_reopen(writer, "%s =", name);
    for (guint i = 0; i < initialized->len; i++)
        c_line(writer, "%s.%s = %s,", view, member_name(writer, initialized->pdata[i]),
               c_initial_value(writer, initialized->pdata[i]));
    c_close_with(writer, ";");
}

/* ---- Layout ---- */

/* Adds the member to the layer, which is in order of offset, if its bytes are free there. */
static bool place(GPtrArray *layer, const Symbol *member)
{
    guint at = layer->len;

    while (at > 0 && ((const Symbol *)layer->pdata[at - 1])->offset >= end_of(member))
        at--;
    if (at > 0 && end_of(layer->pdata[at - 1]) > member->offset)
        return false;
    g_ptr_array_insert(layer, (int)at, (void *)member);
    return true;
}

/* `first` starts the first layer. */
static GPtrArray *layers_of(CWriter *writer, const Storage *storage, const GPtrArray *first)
{
    GPtrArray *layers = arena_list(writer->arena);

    g_ptr_array_add(layers, arena_list(writer->arena));
    if (first)
        g_ptr_array_extend(layers->pdata[0], (GPtrArray *)first, NULL, NULL);
    for (guint i = 0; i < storage->members->len; i++) {
        const Symbol *member = storage->members->pdata[i];

        if (first && member->initial && list_has(first, member))
            continue;
        for (guint k = 0; !place(layers->pdata[k], member); k++)
            if (k + 1 == layers->len)
                g_ptr_array_add(layers, arena_list(writer->arena));
    }
    return layers;
}

static void write_layer(CWriter *writer, const GPtrArray *layer, int *gaps)
{
    int64_t end = 0;

    for (guint i = 0; i < layer->len; i++) {
        const Symbol *member = layer->pdata[i];
        int alignment = symbol_alignment(member);
        bool aligned = member->offset % alignment == 0;

        if (member->offset - end >= (aligned ? alignment : 1))
            c_line(writer, "char _gap%d[%" PRId64 "];", ++*gaps, member->offset - end);
        if (!aligned)
            c_allow(writer, "address-of-packed-member");
        c_line(writer, "%s%s;",
               c_fixed_declarator(writer, member, member_name(writer, member), NULL),
               aligned ? "" : " __attribute__((packed))");
        end = end_of(member);
    }
}

/* Leaves the type's block open. */
static void open_type(CWriter *writer, const char *prefix, const Storage *storage,
                      const GPtrArray *first)
{
    const GPtrArray *layers = layers_of(writer, storage, first);
    int gaps = 0;

    c_open(writer, "%s%s", prefix, layers->len > 1 ? "union" : "struct");
    for (guint i = 0; i < layers->len; i++) {
        const GPtrArray *layer = layers->pdata[i];
        bool nested =
            layers->len > 1 && (layer->len > 1 || ((const Symbol *)layer->pdata[0])->offset > 0);

        if (nested)
            c_open(writer, "struct");
        write_layer(writer, layer, &gaps);
        if (nested)
            c_close_with(writer, ";");
    }
}

/* ---- EQUIVALENCE ---- */

void c_declare_overlay(CWriter *writer, const Storage *storage, const char *name)
{
    const Unit *unit = writer->routine->unit;
    GPtrArray *initialized = arena_list(writer->arena);
    bool saved =
        unit->kind == UNIT_PROGRAM || (storage->size > LARGEST_ON_STACK && !unit->recursive);

    add_initialized(initialized, storage);
    initialized = initial_layer(writer, initialized, storage);
    for (guint i = 0; i < storage->members->len; i++)
        saved |= ((const Symbol *)storage->members->pdata[i])->saved;
    open_type(writer, saved ? "static " : "", storage, initialized);
    if (!saved && initialized->len == 0 && storage->size <= LARGEST_ZEROED)
        name = c_concat(writer, name, " = {0}");
    end_declaration(writer, name, "", initialized);
}

/* The class is bound as a symbol that has no type. */
const char *c_overlay(CWriter *writer, Storage *storage, bool read)
{
    Symbol *symbol = g_hash_table_lookup(writer->routine->made, storage);

    if (!symbol) {
        symbol = c_made_symbol(writer, "overlay", (Type){0});
        symbol->storage = storage;
        g_hash_table_insert(writer->routine->made, storage, symbol);
    }

    Binding *binding = c_bind(writer, symbol);

    binding->read |= read;
    return binding->name;
}

const char *c_member(CWriter *writer, const Symbol *variable, bool read)
{
    const View *view = g_hash_table_lookup(writer->views, variable->storage);
    const char *member = member_name(writer, variable);

    if (c_is_global(variable))
        return view->common->name;
    if (view && view->common->views->len > 1)
        return c_concat(writer, view->common->name, ".", view->name, ".", member);
    return c_concat(writer, view ? view->common->name : c_overlay(writer, variable->storage, read),
                    ".", member);
}

/* ---- COMMON ---- */

static Common *common_for(CWriter *writer, const Storage *storage)
{
    const char *name = storage->common;

    for (guint i = 0; i < writer->commons->len && !storage->owner; i++)
        if (strcmp(((Common *)writer->commons->pdata[i])->fortran_name, name) == 0)
            return writer->commons->pdata[i];

    Common *common = NEW(writer->arena, Common);

    *common =
        (Common){name,
                 storage->owner ? c_labelled_name(writer, name)
                 : name[0]      ? c_external_name(writer, name)
                                : "blank_common",
                 arena_list(writer->arena), arena_list(writer->arena), .owner = storage->owner};
    g_hash_table_add(writer->globals, (void *)common->name);
    g_ptr_array_add(writer->commons, common);
    return common;
}

static const char *layout_of(CWriter *writer, const Storage *storage)
{
    g_autoptr(GString) layout = g_string_new(NULL);

    for (guint i = 0; i < storage->members->len; i++) {
        const Symbol *member = storage->members->pdata[i];

        g_string_append_printf(layout, "%" PRId64 " %s;", member->offset,
                               c_fixed_declarator(writer, member, member->name, NULL));
    }
    return c_concat(writer, layout->str);
}

static View *view_for(CWriter *writer, Common *common, const Unit *unit, const Storage *storage)
{
    const char *layout = storage->owner ? "" : layout_of(writer, storage);

    for (guint i = 0; i < common->views->len; i++)
        if (strcmp(((View *)common->views->pdata[i])->layout, layout) == 0)
            return common->views->pdata[i];

    View *view = NEW(writer->arena, View);
    bool named = unit->name && g_ascii_isalpha(unit->name[0]);

    *view = (View){common, c_unreserved(writer, named ? c_lower(writer, unit->name) : "unnamed"),
                   layout, storage};
    for (guint i = 0; i < common->views->len; i++)
        if (strcmp(((View *)common->views->pdata[i])->name, view->name) == 0)
            view->name = c_format(writer, "_view%u", common->views->len + 1);
    g_ptr_array_add(common->views, view);
    return view;
}

void c_register_commons(CWriter *writer, const Unit *unit)
{
    for (guint i = 0; i < unit->storages->len; i++) {
        const Storage *storage = unit->storages->pdata[i];

        writer->puns |= storage->overlaid;
        if (!storage->common)
            continue;

        const View *known = g_hash_table_lookup(writer->views, storage);
        Common *common = known ? (Common *)known->common : common_for(writer, storage);

        common->defined |= storage->owner == unit;
        if (known)
            continue;

        View *view = view_for(writer, common, unit, storage);
        bool first_values = common->initialized->len == 0;

        add_initialized(common->initialized, storage);
        if (first_values && common->initialized->len > 0)
            view->storage = storage;
        writer->puns |= common->views->len > 1;
        g_hash_table_insert(writer->views, (void *)storage, view);
    }
}

static const Symbol *first_member(const Common *common)
{
    return ((const View *)common->views->pdata[0])->storage->members->pdata[0];
}

static bool is_static(const Common *common)
{
    return common->owner && common->owner->kind != UNIT_MODULE;
}

static bool is_defined_elsewhere(const CWriter *writer, const Common *common)
{
    return writer->for_header || (common->owner && !common->defined);
}

static const char *storage_class(CWriter *writer, const Common *common)
{
    return c_concat(writer,
                    is_static(common)                      ? "static "
                    : is_defined_elsewhere(writer, common) ? "extern "
                                                           : "",
                    first_member(common)->threadprivate ? "__thread " : "");
}

static void write_global(CWriter *writer, const Common *common, const Symbol *variable)
{
    bool has_value = variable->initial && !is_defined_elsewhere(writer, common);

    c_line(writer, "%s%s%s%s%s;", storage_class(writer, common),
           c_fixed_declarator(writer, variable, common->name, NULL),
           is_static(common) ? "" : c_linker_name(writer, common->name), has_value ? " = " : "",
           has_value ? c_initial_value(writer, variable) : "");
}

static void write_common(CWriter *writer, const Common *common)
{
    GPtrArray *initialized =
        is_defined_elsewhere(writer, common) ? arena_list(writer->arena) : common->initialized;
    const View *holder =
        initialized->len > 0
            ? g_hash_table_lookup(writer->views, ((const Symbol *)initialized->pdata[0])->storage)
            : NULL;
    const char *prefix = storage_class(writer, common), *path = "";
    const char *attribute = common->owner && !is_static(common)
                                ? c_linker_name(writer, common->name)
                            : writer->for_header || common->owner ? ""
                            : holder                              ? " __attribute__((aligned(64)))"
                            : first_member(common)->threadprivate ? " __attribute__((weak))"
                                                                  : " __attribute__((common))";

    if (holder)
        initialized = initial_layer(writer, initialized, holder->storage);
    if (!common->owner)
        c_comment(writer, c_concat(writer, "COMMON /", common->fortran_name, "/"));
    if (common->views->len > 1)
        c_open(writer, "%sunion", prefix);
    for (guint i = 0; i < common->views->len; i++) {
        const View *view = common->views->pdata[i];

        open_type(writer, common->views->len > 1 ? "" : prefix, view->storage,
                  view == holder ? initialized : NULL);
        if (common->views->len > 1) {
            c_close_with(writer, c_concat(writer, " ", view->name, ";"));
            path = view == holder ? c_concat(writer, ".", view->name) : path;
        }
    }
    end_declaration(writer,
                    c_concat(writer, common->name,
                             common->fortran_name[0] ? "" : " __asm__(\"__BLNK__\")", attribute),
                    path, initialized);
    c_blank_line(writer);
}

void c_write_commons(CWriter *writer)
{
    const Unit *owner = NULL;

    for (guint i = 0; i < writer->commons->len; i++) {
        const Common *common = writer->commons->pdata[i];
        const Symbol *first = first_member(common);

        if (is_static(common) && writer->for_header)
            continue;
        if (common->owner != owner)
            c_blank_line(writer);
        if (common->owner != owner && common->owner)
            c_comment(writer, c_format(writer,
                                       is_static(common) ? "What %s shares with its procedures"
                                                         : "MODULE %s",
                                       common->owner->name));
        owner = common->owner;
        if (c_is_global(first))
            write_global(writer, common, first);
        else
            write_common(writer, common);
    }
    c_blank_line(writer);
}
