/* A heading, and the declaration of one symbol, as Fortran. */
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/print/text.h"
#include "frontend/walk.h"

#include <inttypes.h>
#include <string.h>

const char *fortran_names(Arena *arena, const GPtrArray *symbols)
{
    const char *text = "";

    for (guint i = 0; symbols && i < symbols->len; i++) {
        const Symbol *symbol = symbols->pdata[i];

        text = arena_printf(arena, "%s%s%s", text, i > 0 ? ", " : "", symbol ? symbol->name : "*");
    }
    return text;
}

const char *fortran_heading(Arena *arena, const char *keyword, const Entry *entry)
{
    bool renamed = entry->result && strcmp(entry->result->name, entry->name) != 0;

    return arena_printf(arena, "%s %s(%s)%s", keyword, entry->name,
                        fortran_names(arena, entry->dummies),
                        renamed ? arena_printf(arena, " RESULT (%s)", entry->result->name) : "");
}

static const char *type_text(Arena *arena, Type type)
{
    static const char *const names[] = {[TYPE_INTEGER] = "INTEGER",
                                        [TYPE_REAL] = "REAL",
                                        [TYPE_COMPLEX] = "COMPLEX",
                                        [TYPE_LOGICAL] = "LOGICAL"};

    if (type.record)
        return arena_printf(arena, "TYPE(%s)", type.record->name);
    if (type.base == TYPE_CHARACTER)
        return arena_printf(arena, "CHARACTER*(%s)",
                            type.length ? fortran_expr(arena, type.length) : "*");
    if (type.base == TYPE_REAL && type.kind == 8)
        return "DOUBLE PRECISION";
    return type.kind == 4 ? names[type.base]
                          : arena_printf(arena, "%s*%" PRId64, names[type.base], type_size(type));
}

static const char *shape_text(Arena *arena, const Symbol *symbol)
{
    const char *text = "";

    for (int i = 0; i < symbol->rank && symbol_is_dynamic(symbol); i++)
        text = arena_printf(arena, "%s%s", text, i > 0 ? ",:" : "(:");
    for (int i = 0; i < symbol->rank && !symbol_is_dynamic(symbol); i++) {
        Dimension bounds = symbol->dimensions[i];
        bool from_one = !bounds.lower || expr_is_integer(bounds.lower, 1);

        text = arena_printf(arena, "%s%s%s%s%s", text, i > 0 ? "," : "(",
                            from_one ? "" : fortran_expr(arena, bounds.lower), from_one ? "" : ":",
                            bounds.upper ? fortran_expr(arena, bounds.upper) : "*");
    }
    return arena_printf(arena, "%s%s", text, symbol->rank > 0 ? ")" : "");
}

void print_declaration(Printer *printer, const Symbol *symbol)
{
    print_line(printer, "%s %s%s",
               symbol->deferred_length ? "CHARACTER(:)" : type_text(printer->arena, symbol->type),
               symbol->name, shape_text(printer->arena, symbol));
}
