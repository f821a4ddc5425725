/* A planned program as one file of C. The functions are written first, since what goes before them
 * depends on what they use. */
#include "backend/c/translate.h"

#include "backend/c/procedure.h"
#include "backend/c/storage.h"
#include "backend/c/unit.h"

#include <string.h>

static void write_banner(CWriter *writer, const Plan *plan)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    const SourceFile *last = NULL;

    for (guint i = 0; i < plan->units->len; i++) {
        Span span = ((const UnitPlan *)plan->units->pdata[i])->unit->span;

        if (span.file && span.file != last)
            g_ptr_array_add(names, g_path_get_basename(span_path(span)));
        last = span.file;
    }
    c_comment(writer,
              c_format(writer, "Translated by doall%s%s.\nCompile with: cc -O3 %s\nLink with: %s",
                       names->len > 0 ? " from " : "", c_join(writer, names, ", "),
                       c_join(writer, writer->compile_flags, " "),
                       c_join(writer, writer->link_flags, " ")));
    c_blank_line(writer);
}

static void write_semantics(CWriter *writer)
{
    bool contract = writer->plan_options->contract;

    c_comment(
        writer,
        contract
            ? "Fortran's rules for storage and for complex products. Multiply-add may be fused."
            : "Fortran's rules for storage and for complex products. Every operation is rounded.");
    c_line(writer, "#ifdef __clang__");
    c_line(writer, "#pragma STDC FP_CONTRACT %s", contract ? "ON" : "OFF");
    c_line(writer, "#else");
    c_line(writer,
           "#pragma GCC optimize(\"no-strict-aliasing\", \"cx-fortran-rules\", \"fp-contract=%s\")",
           contract ? "fast" : "off");
    if (!contract) {
        c_line(writer, "#if __GNUC__ < 13 && (defined __FMA__ || defined __ARM_FEATURE_COMPLEX)");
        c_comment(writer, "Its vectorizer would fuse in spite of that, under `omp simd` too.");
        c_line(writer, "#pragma GCC optimize(\"no-tree-vectorize\", \"no-tree-loop-vectorize\")");
        c_line(writer, "#endif");
    }
    c_line(writer, "#endif");
    c_blank_line(writer);
}

static void choose_flags(CWriter *writer)
{
    c_need_compile_flag(writer, "-fno-math-errno");
    c_need_compile_flag(writer, "-fno-strict-aliasing");
    if (!writer->plan_options->contract)
        c_need_compile_flag(writer, "-ffp-contract=off");
    if (writer->threads) {
        c_need_compile_flag(writer, "-fopenmp");
        c_need_link_flag(writer, "-fopenmp");
        c_need_definition(writer, "!defined _OPENMP",
                          "#pragma GCC diagnostic ignored \"-Wunknown-pragmas\"");
    }
}

CFile *c_translate(Arena *arena, Diagnostics *diagnostics, const Plan *plan,
                   const COptions *options)
{
    g_autoptr(GString) functions = g_string_new(NULL), declarations = g_string_new(NULL),
                       preamble = g_string_new(NULL);
    PlanOptions rounding = plan->options;
    CWriter *writer = c_writer_new(arena, &rounding, NULL);
    CFile *file = NEW(arena, CFile);
    size_t *tails = NEW_ARRAY(arena, size_t, plan->units->len + 1);
    int errors = diagnostics->errors;

    writer->options = *options;
    writer->facts = plan->facts;
    writer->diagnostics = diagnostics;
    for (guint i = 0; i < plan->units->len; i++) {
        const UnitPlan *unit = plan->units->pdata[i];

        c_register_unit(writer, unit->unit);
        rounding.contract &= !unit->strict; /* a C compiler fuses throughout a file or not at all */
    }
    for (guint i = 0; i < plan->units->len; i++) {
        rounding.strict_fp =
            plan->options.strict_fp || ((const UnitPlan *)plan->units->pdata[i])->strict;
        tails[i] = functions->len;
        writer->arena = arena_new();
        c_write_unit(writer, plan->units->pdata[i], functions);
        arena_free(writer->arena);
    }
    for (guint i = 0; i < plan->units->len; i++)
        tails[i] = functions->len - tails[i];
    writer->arena = arena;
    writer->routine = NULL;
    if (diagnostics->errors > errors)
        return NULL;

    writer->function = c_function_new(writer, declarations);
    c_write_procedure_types(writer);
    c_write_prototypes(writer);
    c_write_commons(writer);
    g_string_prepend_len(functions, declarations->str, (gssize)declarations->len);
    choose_flags(writer);
    c_preamble(writer, preamble, functions->str);
    c_need_link_flag(writer, "-lm");

    /* gcc inlines a function that stands under its pragma only where the same options hold. So
     * where fast forms have options of their own, what both use comes before it. */
    *file = (CFile){arena_string(arena), writer->compile_flags, writer->link_flags, tails};
    writer->function->text = file->text;
    write_banner(writer, plan);
    if (!rounding.contract)
        write_semantics(writer);
    g_string_append(file->text, preamble->str);
    if (rounding.contract)
        write_semantics(writer);
    g_string_append_len(file->text, functions->str, (gssize)functions->len);
    return file;
}
