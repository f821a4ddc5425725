/* EXTRINSIC (HPF_LOCAL), or in full EXTRINSIC (LANGUAGE='C', MODEL='LOCAL', EXTERNAL_NAME='f'). */
#include "frontend/semantics/hpf/extrinsic.h"

#include "frontend/semantics/procedure/interface.h"

#include <string.h>

static const char *string_in(Scope *scope, const Syntax *syntax, Span span)
{
    if (!syntax || syntax->kind != SYNTAX_STRING)
        fail(scope, syntax ? syntax->span : span, "expected a character constant here");
    return g_strstrip(arena_strndup(scope->arena, syntax->text, syntax->length));
}

static const char *upper_case(Scope *scope, const char *text)
{
    return arena_own(scope->scratch, g_ascii_strup(text, -1), g_free);
}

/* The kind as one word, such as F77_LOCAL. */
static const char *read_kind(Scope *scope, const Syntax *list, const char **label)
{
    static const char *const keywords[] = {"LANGUAGE", "MODEL", "EXTERNAL_NAME"};
    const char *values[G_N_ELEMENTS(keywords)] = {"HPF", "GLOBAL", NULL};
    size_t place = 0;

    if (list->kind == SYNTAX_NAME && !list->next)
        return list->text;
    for (const Syntax *item = list; item; item = item->next, place++) {
        for (place = item->kind == SYNTAX_KEYWORD ? 0 : place;
             item->kind == SYNTAX_KEYWORD && place < G_N_ELEMENTS(keywords) &&
             strcmp(keywords[place], item->text) != 0;)
            place++;
        if (place >= G_N_ELEMENTS(keywords))
            fail(scope, item->span, "expected LANGUAGE, MODEL or EXTERNAL_NAME");
        values[place] =
            string_in(scope, item->kind == SYNTAX_KEYWORD ? item->first : item, item->span);
    }
    *label = values[2];
    return upper_case(scope, arena_printf(scope->scratch, "%s_%s", values[0], values[1]));
}

void declare_extrinsic(Scope *scope, const Statement *heading)
{
    static const struct {
        const char *word;
        Extrinsic extrinsic;
    } kinds[] = {{"HPF", EXTRINSIC_NONE},
                 {"HPF_GLOBAL", EXTRINSIC_NONE},
                 {"HPF_LOCAL", EXTRINSIC_HPF_LOCAL},
                 {"FORTRAN_LOCAL", EXTRINSIC_HPF_LOCAL},
                 {"F77_LOCAL", EXTRINSIC_F77_LOCAL},
                 {"C_LOCAL", EXTRINSIC_C_LOCAL}};
    const char *label = NULL;
    size_t i = 0;

    if (!heading->extrinsic)
        return;
    if (!scope->dialect->hpf)
        fail(scope, heading->extrinsic->span,
             "an EXTRINSIC procedure works on the pieces of distributed arrays, so this program "
             "needs --mpi");

    const char *kind = read_kind(scope, heading->extrinsic, &label);
    Entry *entry = scope->unit->entries->pdata[0];

    while (i < G_N_ELEMENTS(kinds) && strcmp(kinds[i].word, kind) != 0)
        i++;
    if (i == G_N_ELEMENTS(kinds))
        fail(scope, heading->extrinsic->span,
             "EXTRINSIC (%s) is not supported; the choice is HPF_LOCAL, F77_LOCAL and C_LOCAL",
             kind);
    if (label && !is_c_identifier(label))
        fail(scope, heading->extrinsic->span, "this EXTERNAL_NAME is not an identifier of C");
    entry->extrinsic = kinds[i].extrinsic;
    if (label)
        entry->label = label;
    else if (entry->extrinsic == EXTRINSIC_C_LOCAL && !entry->label)
        entry->label = arena_own(scope->arena, g_ascii_strdown(entry->name, -1), g_free);
}

/* Pieces are always packed, which either layout allows. */
bool give_extrinsic_attribute(Scope *scope, Name *name, const Syntax *attribute)
{
    bool layout = strcmp(attribute->text, "LAYOUT") == 0;

    if (strcmp(attribute->text, "MAP_TO") == 0)
        fail(scope, attribute->span,
             "MAP_TO is not supported; declare the dummy with C's own type, and with VALUE if C "
             "takes it so");
    if (!layout && strcmp(attribute->text, "PASS_BY") != 0)
        return false;

    const char *value = upper_case(scope, string_in(scope, attribute->first, attribute->span));

    if (!((const Statement *)scope->statements->pdata[0])->extrinsic)
        fail(scope, attribute->span, "%s is for the dummies of an EXTRINSIC procedure",
             attribute->text);
    if (layout && strcmp(value, "F77_ARRAY") != 0 && strcmp(value, "HPF_ARRAY") != 0)
        fail(scope, attribute->first->span, "the choice is 'F77_ARRAY' and 'HPF_ARRAY'");
    if (layout || strcmp(value, "*") == 0)
        return true;
    if (strcmp(value, "VAL") == 0)
        name->symbol.by_value = true;
    else if (strcmp(value, "HPF_HANDLE") == 0)
        name->symbol.passing = PASS_HANDLE;
    else if (strcmp(value, "SHAPE") == 0)
        name->symbol.passing = PASS_SHAPE;
    else
        fail(scope, attribute->first->span, "the choice is '*', 'HPF_HANDLE', 'SHAPE' and 'VAL'");
    return true;
}
