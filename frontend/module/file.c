/* Writes and finds module files. After the line that marks its version, a file has a section for
 * each module: a line that names it and the flags that it was compiled with, and its statements. */
#include "frontend/module/file.h"

#include "frontend/nesting.h"
#include "support/file.h"

#include <errno.h>
#include <string.h>

/* The number rises whenever the same text would come to mean other symbols or other calls. */
#define FILE_MARK "! doall module file, version "
#define VERSION_LINE FILE_MARK "1\n"
#define SECTION_MARK "\n! module "

static const struct {
    const char *flag;
    size_t field;
} dialect_flags[] = {
    {" -fdefault-real-8", offsetof(Dialect, default_real_8)},
    {" -fdefault-double-8", offsetof(Dialect, default_double_8)},
    {" -fdefault-integer-8", offsetof(Dialect, default_integer_8)},
    {" -fno-range-check", offsetof(Dialect, no_range_check)},
    {" -fopenmp", offsetof(Dialect, openmp)},
    {" --mpi", offsetof(Dialect, hpf)},
};

const char *module_file_name(Arena *arena, const char *module)
{
    g_autofree char *lower = g_ascii_strdown(module, -1);

    return arena_printf(arena, "%s.mod", lower);
}

/* ---- Writing ---- */

static void write_literal(GString *out, Literal literal)
{
    g_string_append_c(out, '\'');
    for (int i = 0; i < literal.length; i++) {
        char byte = literal.bytes[i];
        const char *escape = byte == '\0'   ? "\\0"
                             : byte == '\n' ? "\\n"
                             : byte == '\r' ? "\\r"
                             : byte == '\\' ? "\\\\"
                             : byte == '\'' ? "''"
                                            : NULL;

        g_string_append_len(out, escape ? escape : &byte, escape ? -1 : 1);
    }
    g_string_append_c(out, '\'');
}

static void write_line(GString *out, const SourceStatement *source)
{
    guint literals = 0;

    for (int i = 0; i < source->length; i++) {
        if (i > 0 && source->places[i].after_blank)
            g_string_append_c(out, ' ');
        if (source->text[i] == LITERAL_MARK && source->literals && literals < source->literals->len)
            write_literal(out, g_array_index(source->literals, Literal, literals++));
        else
            g_string_append_c(out, source->text[i]);
    }
    g_string_append_c(out, '\n');
}

const char *module_file_line(Arena *arena, const SourceStatement *source)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (const Directive *directive = source->directives; directive; directive = directive->next) {
        g_string_append(text, directive->sentinel == SENTINEL_HPF ? "!HPF$ " : "!$OMP ");
        write_line(text, &directive->source);
    }
    write_line(text, source);
    return arena_strndup(arena, text->str, text->len);
}

static const char *closing_line(StatementKind kind)
{
    return kind == STATEMENT_TYPE        ? "END TYPE\n"
           : kind == STATEMENT_ENUM      ? "END ENUM\n"
           : kind == STATEMENT_INTERFACE ? "END INTERFACE\n"
                                         : "";
}

/* Of a procedure, callers need only the headings and the specifications. */
static void write_statements(GString *out, const GPtrArray *statements, bool is_module)
{
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        StatementKind kind = statement->kind;
        bool has_body = statement->body && statement->body != statements;

        if (has_body && statement_is_heading(statement)) {
            write_statements(out, statement->body, false);
        } else if (is_module ? kind != STATEMENT_FORMAT
                             : kind < STATEMENT_DATA && kind != STATEMENT_CONTAINS) {
            g_string_append(out, statement->text);
            if (has_body)
                write_statements(out, statement->body, false);
            g_string_append(out, closing_line(kind));
        }
    }
}

const char *module_file_section(Arena *arena, const Dialect *dialect, const GPtrArray *statements)
{
    GString *section = arena_string(arena);

    g_string_printf(section, SECTION_MARK "%s",
                    ((const Statement *)statements->pdata[0])->name->text);
    for (size_t i = 0; i < G_N_ELEMENTS(dialect_flags); i++)
        if (G_STRUCT_MEMBER(const bool, dialect, dialect_flags[i].field))
            g_string_append(section, dialect_flags[i].flag);
    g_string_append_c(section, '\n');
    write_statements(section, statements, true);
    return section->str;
}

const char *module_file_text(Arena *arena, const GPtrArray *sections)
{
    GString *text = g_string_append(arena_string(arena), VERSION_LINE);

    for (guint i = 0; i < sections->len; i++)
        g_string_append(text, sections->pdata[i]);
    return text->str;
}

/* ---- Finding ---- */

const char *module_file_stale(Arena *arena, const char *path, const char *module)
{
    return arena_printf(arena,
                        "%s is damaged, or another version of doall wrote it; rebuild the module "
                        "%s from its source (make clean)",
                        path, module);
}

/* Puts the file's sections among the copies. The last is that of the file's own module. */
static const ModuleText *read_sections(Arena *arena, const char *path, const char *text,
                                       GHashTable *copies)
{
    g_auto(GStrv) sections = g_strsplit(text, SECTION_MARK, -1);
    ModuleText *module = NULL;

    for (char **section = sections + 1; *section; section++) {
        size_t heading = strcspn(*section, "\n");
        char *name = arena_strndup(arena, *section, strcspn(*section, " \n"));

        module = NEW(arena, ModuleText);
        *module = (ModuleText){path,
                               arena_printf(arena, "%s", *section + heading),
                               {.form = FORM_FREE, .backslash = true}};
        for (size_t i = 0; i < G_N_ELEMENTS(dialect_flags); i++)
            G_STRUCT_MEMBER(bool, &module->dialect, dialect_flags[i].field) =
                g_strstr_len(*section, (gssize)heading, dialect_flags[i].flag) != NULL;
        g_hash_table_insert(copies, name, module);
    }
    return module;
}

static const char *fault_of_file(Arena *arena, const char *path, const char *text,
                                 const char *module)
{
    if (g_str_has_prefix(text, FILE_MARK))
        return module_file_stale(arena, path, module);
    return arena_printf(arena,
                        "%s was written by another compiler, and such module files are not "
                        "supported; compile the source of %s with `doall fc -c`, or call its "
                        "library through its FORTRAN 77 or C interface",
                        path, module);
}

const char *module_file_find(Arena *arena, const char *module, const char *user,
                             const Dialect *dialect, GHashTable *copies, ModuleText *found)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autofree char *beside = g_path_get_dirname(user);
    const char *name = module_file_name(arena, module), *fault = NULL;

    g_ptr_array_add(folders, ".");
    g_ptr_array_add(folders, beside);
    for (const char *const *folder = dialect->include_paths; folder && *folder; folder++)
        g_ptr_array_add(folders, (void *)*folder);
    for (guint i = 0; i < folders->len; i++) {
        const char *path =
            i == 0 ? name : arena_printf(arena, "%s/%s", (char *)folders->pdata[i], name);
        g_autoptr(GString) bytes = g_string_new(NULL);

        if (!read_path(path, bytes, LARGEST_SOURCE)) {
            fault =
                fault || errno != EFBIG ? fault : read_failure(arena, path, EFBIG, LARGEST_SOURCE);
            continue;
        }
        if (dialect->files_read)
            g_ptr_array_add(dialect->files_read, (void *)path);

        const char *text = bytes->str;
        const ModuleText *last =
            g_str_has_prefix(text, VERSION_LINE) ? read_sections(arena, path, text, copies) : NULL;

        if (last && last == g_hash_table_lookup(copies, module))
            break;
        fault = fault ? fault : fault_of_file(arena, path, text, module);
    }
    const ModuleText *copy = g_hash_table_lookup(copies, module);

    if (copy) {
        *found = *copy;
        found->dialect.include_paths = dialect->include_paths;
        return NULL;
    }
    return fault ? fault
                 : arena_printf(arena,
                                "there is no module %s among the files given, and no %s; give its "
                                "source too, or compile that first with `doall fc -c` and name "
                                "the folder with -I. A library that only another compiler has "
                                "built can be called through its FORTRAN 77 or C interface",
                                module, name);
}
