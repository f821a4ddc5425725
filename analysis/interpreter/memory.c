/* Memory as a table of the cells that have been written. */
#include "analysis/interpreter/memory.h"

#include <string.h>

typedef struct {
    Cell cell; /* first, so that a Slot is its own key */
    Constant value;
} Slot;

struct Memory {
    Arena *arena;
    const Data *data;
    GHashTable *slots;
    GPtrArray *written;
};

Memory *memory_new(Arena *arena, const Data *data)
{
    Memory *memory = NEW(arena, Memory);

    *memory = (Memory){arena, data, cell_map(arena), arena_list(arena)};
    return memory;
}

Constant memory_read(const Memory *memory, const Cell *cell)
{
    const Slot *slot = g_hash_table_lookup(memory->slots, cell);

    return slot ? slot->value : data_value(memory->data, cell);
}

static Slot *slot_of(Memory *memory, const Cell *cell)
{
    Slot *slot = g_hash_table_lookup(memory->slots, cell);

    if (!slot) {
        slot = NEW(memory->arena, Slot);
        slot->cell = *cell;
        g_hash_table_add(memory->slots, slot);
    }
    return slot;
}

void memory_write(Memory *memory, const Cell *cell, Constant value)
{
    bool known = g_hash_table_contains(memory->slots, cell);
    Slot *slot = slot_of(memory, cell);

    slot->value = value;
    if (!known)
        g_ptr_array_add(memory->written, &slot->cell);
}

void memory_preset(Memory *memory, const Symbol *variable, Constant value)
{
    slot_of(memory, &(Cell){.symbol = variable})->value = value;
}

const GPtrArray *memory_written(const Memory *memory)
{
    return memory->written;
}

static bool counts(const Symbol *symbol, const GPtrArray *symbols)
{
    for (guint i = 0; symbols && i < symbols->len; i++)
        if (strcmp(((const Symbol *)symbols->pdata[i])->name, symbol->name) == 0)
            return true;
    return !symbols && !symbol->temporary;
}

const Cell *memory_difference(const Memory *a, const Memory *b, const GPtrArray *symbols,
                              Leeway leeway)
{
    for (int side = 0; side < 2; side++) {
        const GPtrArray *written = side == 0 ? a->written : b->written;

        for (guint i = 0; i < written->len; i++) {
            const Cell *cell = written->pdata[i];

            if (counts(cell->symbol, symbols) &&
                !value_same(memory_read(a, cell), memory_read(b, cell), leeway))
                return cell;
        }
    }
    return NULL;
}
