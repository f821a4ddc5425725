/* Lays out storage as gfortran does: a member of COMMON goes at the first offset that aligns both
 * it and everything that is EQUIVALENCEd to it. */
#include "frontend/semantics/storage.h"

#include "frontend/part.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

enum { STRICTEST_ALIGNMENT = 8 };

#define LARGEST_STORAGE (INT64_C(1) << 47)

/* Variables that share storage. Until they are placed, their offsets have an arbitrary origin. */
struct Equivalence {
    GPtrArray *members;
};

int64_t element_index(Scope *scope, const Expr *reference)
{
    const Symbol *array = reference->symbol;
    int64_t index = 0;

    for (int i = reference->count; i-- > 0;) {
        int64_t lower = 0, upper = 0;
        Constant subscript;

        expr_integer_value(array->dimensions[i].lower, &lower);
        expr_integer_value(array->dimensions[i].upper, &upper);
        if (!evaluate_constant(scope, reference->operands[i], &subscript))
            fail(scope, reference->operands[i]->span, "this subscript must be constant");
        if (__builtin_sub_overflow(subscript.integer, lower, &subscript.integer) ||
            __builtin_mul_overflow(index, upper - lower + 1, &index) ||
            __builtin_add_overflow(index, subscript.integer, &index) || index > LARGEST_STORAGE ||
            index < -LARGEST_STORAGE)
            fail(scope, reference->span, "this element lies far outside %s", array->name);
    }
    return index;
}

static Equivalence *class_of(Scope *scope, Name *name)
{
    if (!name->equivalence) {
        name->equivalence = NEW(scope->scratch, Equivalence);
        name->equivalence->members = arena_list(scope->scratch);
        g_ptr_array_add(name->equivalence->members, name);
    }
    return name->equivalence;
}

static void require_storable(Scope *scope, Name *name, Span span, const char *statement)
{
    const Symbol *symbol = &name->symbol;
    int64_t length = type_size(name_type(scope, name, span)), elements = symbol_elements(symbol);

    if (symbol->dummy || symbol->result || name->parameter)
        fail(scope, span, "%s cannot be in %s: it is a %s", symbol->name, statement,
             symbol->dummy    ? "dummy argument"
             : symbol->result ? "function's result"
                              : "PARAMETER");
    if (symbol->allocatable || type_owns_memory(symbol->type) ||
        (symbol->pointer && strcmp(statement, "COMMON") != 0))
        fail(scope, span, "%s cannot be in %s: it is or has %s", symbol->name, statement,
             symbol->pointer ? "a POINTER" : "an ALLOCATABLE");
    if (symbol->pointer)
        return;
    if (length < 0 || elements < 0)
        fail(scope, span, "%s cannot be in %s: its size is not constant", symbol->name, statement);
    if (elements > LARGEST_STORAGE / MAX(length, 1))
        fail(scope, span, "%s is too large", symbol->name);
}

/* ---- EQUIVALENCE ---- */

/* The variable that an item names, and the item's offset from the origin of its class. */
static Name *locate(Scope *scope, const Syntax *item, int64_t *offset)
{
    const Expr *reference = resolve_data(scope, item);
    Name *name = variable_of(reference);
    Constant first = {.integer = 1};

    if (!name ||
        (reference->kind == EXPR_SUBSTRING ? reference->operands[0] : reference)->symbol->part)
        fail(scope, item->span, "EQUIVALENCE takes variables, elements and substrings");
    require_storable(scope, name, item->span, "EQUIVALENCE");
    if (reference->kind == EXPR_SUBSTRING) {
        if (!evaluate_constant(scope, reference->operands[1], &first))
            fail(scope, item->span, "this substring must be constant");
        if (first.integer < 1 || first.integer > type_size(name->symbol.type))
            fail(scope, item->span, "this substring starts outside its string");
        reference = reference->operands[0];
    }
    int64_t index = element_index(scope, reference), size = type_size(name->symbol.type);

    if (ABS(index) > LARGEST_STORAGE / MAX(size, 1) || ABS(name->symbol.offset) > LARGEST_STORAGE)
        fail(scope, item->span, "this element lies far outside %s", name->symbol.name);
    *offset = name->symbol.offset + first.integer - 1 + index * size;
    return name;
}

/* Moves a class into another, `shift` bytes further from the origin. */
static void merge(Equivalence *into, const Equivalence *from, int64_t shift)
{
    for (guint i = 0; i < from->members->len; i++) {
        Name *member = from->members->pdata[i];

        member->symbol.offset += shift;
        member->equivalence = into;
        g_ptr_array_add(into->members, member);
    }
}

static void equate(Scope *scope, void *data)
{
    const Syntax *set = data;

    if (set->kind != SYNTAX_LIST || !set->first->next)
        fail(scope, set->span, "expected two or more variables in parentheses");
    for (const Syntax *item = set->first->next; item; item = item->next) {
        int64_t here, there;
        Equivalence *one = class_of(scope, locate(scope, set->first, &here));
        Equivalence *other = class_of(scope, locate(scope, item, &there));

        if (one == other && here != there)
            fail(scope, item->span, "this contradicts an earlier EQUIVALENCE");
        if (one == other)
            continue;
        if (one->members->len >= other->members->len)
            merge(one, other, here - there);
        else
            merge(other, one, there - here);
    }
}

/* ---- Placing ---- */

static Storage *storage_new(Scope *scope, const char *common)
{
    Storage *storage = NEW(scope->arena, Storage);

    storage->common = common ? arena_strndup(scope->arena, common, strlen(common)) : NULL;
    storage->members = arena_list(scope->arena);
    g_ptr_array_add(scope->unit->storages, storage);
    return storage;
}

static bool is_aligned(const Equivalence *class, int64_t shift)
{
    for (guint i = 0; i < class->members->len; i++) {
        const Symbol *member = class->members->pdata[i];

        if ((member->offset + shift) % symbol_alignment(member) != 0)
            return false;
    }
    return true;
}

/* Places `name`'s class so that `name` is at `offset`, or as little beyond it as aligns them all.
 */
static void place(Scope *scope, Storage *storage, Name *name, int64_t offset)
{
    const Equivalence *class = class_of(scope, name);
    int64_t least = offset - name->symbol.offset, shift = least;

    while (!is_aligned(class, shift))
        if (++shift - least == STRICTEST_ALIGNMENT)
            fail(scope, name->symbol.span,
                 "the variables that share storage with %s cannot all be aligned",
                 name->symbol.name);
    for (guint i = 0; i < class->members->len; i++) {
        Symbol *member = class->members->pdata[i];

        member->offset += shift;
        member->storage = storage;
        storage->size = MAX(storage->size, member->offset + symbol_bytes(member));
        g_ptr_array_add(storage->members, member);
        if (member->offset < 0)
            fail(scope, member->span, "EQUIVALENCE would put %s before the start of COMMON /%s/",
                 member->name, storage->common);
    }
}

/* A COMMON block being filled. */
typedef struct {
    Storage *storage;
    int64_t next;
} Common;

typedef struct {
    GHashTable *blocks; /* from name to Common */
    const Statement *statement;
} CommonStep;

static Common *common_named(Scope *scope, GHashTable *blocks, const char *name)
{
    Common *common = g_hash_table_lookup(blocks, name);

    if (!common) {
        common = NEW(scope->scratch, Common);
        common->storage = storage_new(scope, name);
        g_hash_table_insert(blocks, (void *)name, common);
    }
    return common;
}

static void fill_common(Scope *scope, void *data)
{
    const CommonStep *step = data;
    Common *common = NULL;

    for (const Syntax *item = step->statement->items; item; item = item->next) {
        Name *name = scope_find(scope, item->text);
        const Symbol *symbol = &name->symbol;

        if (item->third || !common)
            common = common_named(scope, step->blocks, item->third ? item->third->text : "");
        require_storable(scope, name, item->span, "COMMON");
        if (!symbol->storage)
            place(scope, common->storage, name, common->next);
        else if (symbol->storage != common->storage || symbol->offset != common->next)
            fail(scope, item->span, "%s already has a place in COMMON /%s/", symbol->name,
                 symbol->storage->common);
        common->next = symbol->offset + symbol_bytes(symbol);
    }
}

static void place_locals(Scope *scope, void *data)
{
    Name *lowest = data;
    const GPtrArray *members = lowest->equivalence->members;

    for (guint i = 0; i < members->len; i++)
        if (((Symbol *)members->pdata[i])->offset < lowest->symbol.offset)
            lowest = members->pdata[i];
    place(scope, storage_new(scope, NULL), lowest, 0);
}

/* CHARACTER results need no storage: they all are the one that the caller passes. */
static void place_results(Scope *scope, void *data)
{
    const GPtrArray *entries = data;
    Name *first = name_of(((const Entry *)entries->pdata[0])->result);
    bool strings = name_type(scope, first, first->symbol.span).base == TYPE_CHARACTER;

    for (guint i = 1; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        Name *result = name_of(entry->result);

        if ((name_type(scope, result, entry->span).base == TYPE_CHARACTER) != strings)
            fail(scope, entry->span, "the entries of a function must all be CHARACTER, or none");
        if (!strings && class_of(scope, result) != class_of(scope, first))
            merge(first->equivalence, result->equivalence, 0);
    }
    if (!strings)
        place_locals(scope, first);
}

static int by_offset(const void *a, const void *b)
{
    int64_t left = (*(const Symbol *const *)a)->offset, right = (*(const Symbol *const *)b)->offset;

    return (left > right) - (left < right);
}

static void order_members(Storage *storage)
{
    int64_t end = 0;

    g_ptr_array_sort(storage->members, by_offset);
    for (guint i = 0; i < storage->members->len; i++) {
        const Symbol *member = storage->members->pdata[i];

        storage->overlaid |= member->offset < end;
        end = MAX(end, member->offset + symbol_bytes(member));
    }
}

void lay_out_storage(Scope *scope, const GPtrArray *statements)
{
    g_autoptr(GHashTable) blocks = g_hash_table_new(g_str_hash, g_str_equal);
    Unit *unit = scope->unit;

    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];

        if (statement->kind == STATEMENT_EQUIVALENCE)
            for (Syntax *set = statement->items; set; set = set->next)
                attempt(scope, equate, set);
    }
    for (guint i = 0; i < statements->len; i++)
        if (((const Statement *)statements->pdata[i])->kind == STATEMENT_COMMON)
            attempt(scope, fill_common, &(CommonStep){blocks, statements->pdata[i]});
    for (guint i = 0; i < scope->names->len && !scope_has_errors(scope); i++) {
        Name *name = scope->names->pdata[i];

        if (name->equivalence && !name->symbol.storage)
            attempt(scope, place_locals, name);
    }
    if (unit->kind == UNIT_FUNCTION && unit->entries->len > 1)
        attempt(scope, place_results, unit->entries);
    for (guint i = 0; i < unit->storages->len; i++)
        order_members(unit->storages->pdata[i]);
}

void share_saving(Unit *unit)
{
    for (guint i = 0; i < unit->storages->len; i++) {
        const Storage *storage = unit->storages->pdata[i];
        Symbol **members = (Symbol **)storage->members->pdata;
        bool saved = false;

        for (guint k = 0; k < storage->members->len && !storage->common; k++)
            saved |= members[k]->saved;
        for (guint k = 0; k < storage->members->len; k++)
            members[k]->saved |= saved;
    }
}
