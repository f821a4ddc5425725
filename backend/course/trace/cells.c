/* Lays cells out in tables. A matrix has its first subscript down the side; an array of more
 * dimensions has all but its last there. */
#include "backend/course/trace/cells.h"

#include "backend/course/trace/recording.h"

#include <string.h>

/* One variable as one memory has it. */
typedef struct {
    const Symbol *symbol;
    const Memory *memory;
    const char *note; /* says which memory, if two differ */
} Version;

typedef struct {
    Document *document;
    Arena *arena;
    GPtrArray *cells;  /* sorted, each once */
    GHashTable *shown; /* the same, as a set */
    guint most;
} Layout;

static int by_cell(const void *a, const void *b)
{
    return cell_compare(*(const Cell *const *)a, *(const Cell *const *)b);
}

static GArray *versions_of(const Layout *layout, const Memory *memory, const Memory *vector)
{
    GArray *versions = arena_array(layout->arena, sizeof(Version));
    bool differs = false;

    for (guint i = 0; i < layout->cells->len; i++) {
        const Cell *cell = layout->cells->pdata[i],
                   *next = i + 1 < layout->cells->len ? layout->cells->pdata[i + 1] : NULL;

        differs |=
            vector && !value_same(memory_read(memory, cell), memory_read(vector, cell), NO_LEEWAY);
        if (next && next->symbol == cell->symbol)
            continue;

        Version both[] = {{cell->symbol, memory, differs ? " sequential" : ""},
                          {cell->symbol, vector, " vector"}};

        g_array_append_vals(versions, both, 1 + differs);
        differs = false;
    }
    return versions;
}

/* The cells of `symbol`, or of all vectors if that is NULL, that differ in their last subscript,
 * or with `rows` in the others. What they may not differ in is made zero. */
static GPtrArray *headings(const Layout *layout, const Symbol *symbol, bool rows)
{
    GHashTable *seen = cell_map(layout->arena);
    GPtrArray *found = arena_list(layout->arena);
    const Symbol *model = symbol;

    for (guint i = 0; i < layout->cells->len; i++) {
        Cell heading = *(const Cell *)layout->cells->pdata[i];
        int last = heading.symbol->rank - 1;

        if (symbol ? heading.symbol != symbol : last != 0)
            continue;
        heading.symbol = model = model ? model : heading.symbol;
        for (int k = 0; k <= last; k++)
            heading.subscripts[k] *= (k == last) != rows;
        if (!g_hash_table_contains(seen, &heading)) {
            g_ptr_array_add(found, arena_copy(layout->arena, &heading, sizeof heading));
            g_hash_table_add(seen, found->pdata[found->len - 1]);
        }
    }
    g_ptr_array_sort(found, by_cell);
    g_ptr_array_set_size(found, (int)MIN(found->len, layout->most));
    return found;
}

static int last_subscript(const Cell *cell)
{
    return cell->subscripts[cell->symbol->rank - 1];
}

static Table *table_over(const Layout *layout, const char *corner, const GPtrArray *columns)
{
    Table *table = document_table(layout->document);

    table_row(table, corner, NULL);
    for (guint i = 0; i < columns->len; i++)
        table_cell(table, "%d", last_subscript(columns->pdata[i]));
    return table;
}

static void add_values(const Layout *layout, Table *table, const Version *version, Cell cell,
                       const GPtrArray *columns)
{
    for (guint i = 0; i < columns->len; i++) {
        cell.subscripts[cell.symbol->rank - 1] = last_subscript(columns->pdata[i]);
        table_cell(table, "%s",
                   g_hash_table_contains(layout->shown, &cell)
                       ? value_text(layout->arena, memory_read(version->memory, &cell))
                       : "");
    }
}

static void show_scalars(const Layout *layout, const GArray *versions)
{
    GString *line = arena_string(layout->arena);

    for (guint i = 0; i < versions->len; i++) {
        const Version *version = &g_array_index(versions, Version, i);

        if (version->symbol->rank > 0)
            continue;

        const char *value = value_text(
            layout->arena, memory_read(version->memory, &(Cell){.symbol = version->symbol}));

        if (i > 0 && version[-1].symbol == version->symbol)
            g_string_append_printf(line, " (%s in vector order)", value);
        else
            g_string_append_printf(line, "%s`%s = %s`", line->len > 0 ? ", " : "",
                                   version->symbol->name, value);
    }
    if (line->len > 0)
        document_paragraph(layout->document, "%s", line->str);
}

static void show_vectors(const Layout *layout, const GArray *versions)
{
    const GPtrArray *columns = headings(layout, NULL, false);
    Table *table = columns->len > 0 ? table_over(layout, "element", columns) : NULL;

    for (guint i = 0; i < versions->len; i++) {
        const Version *version = &g_array_index(versions, Version, i);

        if (version->symbol->rank == 1) {
            table_row(table,
                      arena_printf(layout->arena, "`%s`%s", version->symbol->name, version->note),
                      NULL);
            add_values(layout, table, version, (Cell){.symbol = version->symbol}, columns);
        }
    }
}

static void show_matrix(const Layout *layout, const Version *version)
{
    const GPtrArray *rows = headings(layout, version->symbol, true),
                    *columns = headings(layout, version->symbol, false);
    Table *table = table_over(layout, *version->note ? version->note + 1 : "column", columns);

    for (guint i = 0; i < rows->len; i++) {
        const char *text = cell_text(layout->arena, rows->pdata[i]);

        table_row(table,
                  arena_printf(layout->arena, "`%.*s,:)`", (int)(strrchr(text, ',') - text), text),
                  NULL);
        add_values(layout, table, version, *(const Cell *)rows->pdata[i], columns);
    }
}

void document_cells(Document *document, Arena *arena, const GPtrArray *cells, const Memory *memory,
                    const Memory *vector, int most)
{
    Layout layout = {document, arena, arena_list(arena), cell_map(arena), most};

    for (guint i = 0; i < cells->len; i++)
        if (!is_made_up(((const Cell *)cells->pdata[i])->symbol) &&
            g_hash_table_add(layout.shown, cells->pdata[i]))
            g_ptr_array_add(layout.cells, cells->pdata[i]);
    g_ptr_array_sort(layout.cells, by_cell);

    const GArray *versions = versions_of(&layout, memory, vector);

    if (versions->len == 0)
        document_paragraph(document, "None.");
    show_scalars(&layout, versions);
    show_vectors(&layout, versions);
    for (guint i = 0; i < versions->len; i++)
        if (g_array_index(versions, Version, i).symbol->rank > 1)
            show_matrix(&layout, &g_array_index(versions, Version, i));
}
