/* A header for callers in C and C++. The type of a dummy procedure is that of its calls, so the
 * units are translated, and only their headings kept. */
#include "backend/c/names.h"
#include "backend/c/procedure.h"
#include "backend/c/storage.h"
#include "backend/c/translate.h"
#include "backend/c/unit.h"

#include <string.h>

static const char complex_types[] = "#ifdef __cplusplus\n"
                                    "#include <complex>\n"
                                    "typedef std::complex<float> complex_float;\n"
                                    "typedef std::complex<double> complex_double;\n"
                                    "#ifdef __clang__\n"
                                    "#pragma clang diagnostic ignored \"-Wreturn-type-c-linkage\"\n"
                                    "#endif\n"
                                    "#else\n"
                                    "typedef float _Complex complex_float;\n"
                                    "typedef double _Complex complex_double;\n"
                                    "#endif\n\n";

static void write_headings(CWriter *writer, Unit *unit, GString *out)
{
    g_autoptr(GString) unused = g_string_new(NULL);

    c_write_unit(writer, &(UnitPlan){.unit = unit, .body = unit->body}, unused);
    writer->function->text = out;
    for (guint i = 0; i < unit->entries->len && !unit->file_scope &&
                      (unit->kind == UNIT_SUBROUTINE || unit->kind == UNIT_FUNCTION);
         i++)
        c_line(writer, "%s%s;", c_heading(writer, unit->entries->pdata[i]),
               c_linker_name(writer, c_entry_name(writer, unit->entries->pdata[i])));
}

static const char *guard_for(Arena *arena, const char *name)
{
    g_autofree char *base = g_path_get_basename(name), *upper = g_ascii_strup(base, -1);

    return arena_printf(arena, "DOALL_%s", g_strcanon(upper, G_CSET_A_2_Z G_CSET_DIGITS, '_'));
}

GString *c_header(Arena *arena, const Program *program, const char *name)
{
    g_autoptr(GString) code = g_string_new(NULL), headings = g_string_new(NULL);
    CWriter *writer = c_writer_new(arena, &(PlanOptions){0}, NULL);
    GString *header = arena_string(arena);
    const char *guard = guard_for(arena, name);

    writer->for_header = true;
    writer->diagnostics = diagnostics_new(arena);
    for (guint i = 0; i < program->units->len; i++)
        c_register_unit(writer, program->units->pdata[i]);
    for (guint i = 0; i < program->units->len; i++)
        write_headings(writer, program->units->pdata[i], headings);
    writer->function = c_function_new(writer, code);
    c_take_types(writer, code);
    c_write_procedure_types(writer);
    c_write_commons(writer);
    g_string_append(code, headings->str);

    g_string_printf(
        header,
        "/* Fortran's procedures and COMMON blocks, for C and C++. Arrays are stored by column.\n"
        " * Strings have no NUL: their lengths follow the other arguments. */\n"
        "#ifndef %s\n#define %s\n\n",
        guard, guard);
    if (g_string_replace(code, "float complex", "complex_float", 0) +
            g_string_replace(code, "double complex", "complex_double", 0) >
        0)
        g_string_append(header, complex_types);
    c_preamble(writer, header, code->str);
    g_string_append_printf(header,
                           "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n%s\n#ifdef "
                           "__cplusplus\n}\n#endif\n\n#endif\n",
                           code->str);
    return header;
}
