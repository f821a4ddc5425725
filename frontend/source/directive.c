/* A directive is gathered as a free-form statement is, so that blanks part its words in either
 * source form, and then waits for the statement that follows it. */
#include "frontend/source/directive.h"

#include <string.h>

enum { SENTINEL_LENGTH = 4 };

static void keep(const SourceStatement *source, void *data)
{
    DirectiveReader *reader = data;
    Arena *arena = reader->gatherer.arena;
    Directive *directive = NEW(arena, Directive);
    Directive **last = &reader->statements->directives;

    directive->sentinel = reader->sentinel;
    directive->source = *source;
    directive->source.text = arena_strndup(arena, source->text, source->length);
    directive->source.places = arena_copy(arena, source->places, source->length * sizeof(Place));
    directive->source.literals = arena_array(arena, sizeof(Literal));
    g_array_append_vals(directive->source.literals, source->literals->data, source->literals->len);
    while (*last)
        last = &(*last)->next;
    *last = directive;
}

void directives_begin(DirectiveReader *reader, Gatherer *statements)
{
    *reader = (DirectiveReader){
        .statements = statements,
        .gatherer = {statements->arena, statements->diagnostics, .handle = keep, .data = reader},
    };
    gather_begin(&reader->gatherer);
}

void directives_end(DirectiveReader *reader)
{
    gather_end(&reader->gatherer);
}

void directives_finish(DirectiveReader *reader)
{
    const SourceStatement *open = &reader->gatherer.statement;

    if (reader->continued && open->length > 0)
        diagnose_error(reader->gatherer.diagnostics,
                       (Span){reader->gatherer.file, open->span.end, open->span.end},
                       "this directive ends with '&', but no directive line continues it");
    reader->continued = false;
    gather_finish(&reader->gatherer);
}

void directives_take_line(DirectiveReader *reader, const Dialect *dialect, uint32_t start,
                          uint32_t end, uint32_t card_end)
{
    Gatherer *gatherer = &reader->gatherer;
    const char *text = reader->statements->text;
    bool is_hpf = dialect->hpf && g_ascii_strncasecmp(text + start, "HPF$", SENTINEL_LENGTH) == 0;

    if (!is_hpf &&
        !(dialect->openmp && g_ascii_strncasecmp(text + start, "$OMP", SENTINEL_LENGTH) == 0))
        return;
    start += SENTINEL_LENGTH;
    end = card_end ? MIN(end, card_end) : end;

    bool marked = card_end && start < end && !is_blank(text[start]) && text[start] != '0';

    if (!marked && !reader->continued)
        directives_finish(reader);
    start = skip_blanks(text, MIN(start + (card_end > 0), end), end);
    if (reader->continued && start < end && text[start] == '&')
        start++;
    else
        gatherer->after_blank = true;
    reader->sentinel = is_hpf ? SENTINEL_HPF : SENTINEL_OPENMP;
    gatherer->file = reader->statements->file;
    gatherer->text = text;
    reader->continued = gather_code(gatherer, start, end);
}
