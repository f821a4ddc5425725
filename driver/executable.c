/* Translating, compiling and linking in one step. */
#include "driver/executable.h"

#include "driver/compiler.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/scratch.h"
#include "driver/translation.h"

bool has_main_program(const Program *program)
{
    for (guint i = 0; i < program->units->len; i++)
        if (((const Unit *)program->units->pdata[i])->kind == UNIT_PROGRAM)
            return true;
    return false;
}

bool executable_build(const Options *options, const char *output)
{
    GPtrArray *sources = arena_list(options->arena), *inputs = arena_list(options->arena);
    int place = 0; /* of the first source: libraries after it supply what it calls */

    for (guint i = 0; i < options->link_line->len; i++) {
        char *word = options->link_line->pdata[i];
        bool fortran = is_source_operand(options, word);

        place += !fortran && sources->len == 0;
        g_ptr_array_add(fortran ? sources : inputs, word);
    }
    if (sources->len == 0)
        return compiler_link(options, inputs, output);

    const Program *program = load_program(options, sources);
    if (!program)
        return false;
    /* The linker would say the same, in C's terms. */
    if (inputs->len == 0 && !has_main_program(program))
        return complain("there is no main program to run; `doall fc -c` makes an object of "
                        "routines or of a fragment");

    const CFile *file = translate_for_compiler(options, program);
    if (!file)
        return false;

    g_auto(ScratchFolder) folder = scratch_folder_new();
    if (!folder.path)
        return false;

    char *object = arena_printf(options->arena, "%s/fortran.o", folder.path);
    g_ptr_array_insert(inputs, place, object);
    return compiler_compile(options, file, object) && compiler_link(options, inputs, output);
}
