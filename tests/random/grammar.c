/* Reads a weighted grammar, and expands its rules at random. */
#include "tests/random/grammar.h"

#include <stdlib.h>
#include <string.h>

/* Deeper than this, a rule takes its first alternative, which must lead to an end. */
enum { DEEPEST = 24 };

typedef struct {
    int weight;
    bool fancy;
    GString *text;
} Alternative;

struct Grammar {
    Arena *arena;
    GHashTable *rules; /* from a name to its list of Alternative */
};

typedef struct Binding Binding;
struct Binding {
    const char *name, *value;
    const Binding *outer;
};

typedef struct {
    const Grammar *grammar;
    GRand *random;
    bool plain;
    int labels;
    GPtrArray *marks;
    GString *appendix;
} Expansion;

Grammar *grammar_read(Arena *arena, const char *text)
{
    Grammar *grammar = NEW(arena, Grammar);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GPtrArray *rule = arena_list(arena);

    grammar->arena = arena;
    grammar->rules = arena_text_map(arena);
    for (char **line = lines; *line; line++) {
        char *rest = *line;

        if (g_ascii_isalpha(*rest)) {
            rule = arena_list(arena);
            g_hash_table_insert(grammar->rules, arena_strndup(arena, rest, strcspn(rest, ":")),
                                rule);
        } else if (g_str_has_prefix(rest, "      ")) {
            g_string_append(((Alternative *)rule->pdata[rule->len - 1])->text, g_strchug(rest));
        } else if (*rest == ' ') {
            Alternative *alternative = NEW(arena, Alternative);

            alternative->weight = (int)strtol(rest, &rest, 10);
            alternative->fancy = *rest == '~';
            alternative->text = arena_string(arena);
            g_string_append(alternative->text, g_strchug(rest + alternative->fancy));
            g_ptr_array_add(rule, alternative);
        }
    }
    return grammar;
}

static const char *choose(const Expansion *expansion, const char *name, int depth)
{
    const GPtrArray *rule = g_hash_table_lookup(expansion->grammar->rules, name);
    const char *chosen = NULL;
    int total = 0;

    if (!rule)
        g_error("the grammar has no rule %s", name);
    for (guint i = 0; i < rule->len && !(chosen && depth > DEEPEST); i++) {
        const Alternative *alternative = rule->pdata[i];

        if (alternative->fancy && expansion->plain)
            continue;
        total += alternative->weight;
        if (g_rand_int_range(expansion->random, 0, total) < alternative->weight)
            chosen = alternative->text->str;
    }
    return chosen;
}

static const char *expand(Expansion *expansion, const char **cursor, const Binding *scope,
                          int depth);

static const char *look_up(Expansion *expansion, const char *name, const Binding *scope, int depth)
{
    for (const Binding *binding = scope; binding; binding = binding->outer)
        if (strcmp(binding->name, name) == 0)
            return binding->value;
    if (strcmp(name, "label") == 0)
        return arena_printf(expansion->grammar->arena, "%d", 10 * ++expansion->labels);

    const char *text = choose(expansion, name, depth);

    return expand(expansion, &text, scope, depth + 1);
}

/* Expands up to the end of the text or an unmatched `>`. */
static const char *expand(Expansion *expansion, const char **cursor, const Binding *scope,
                          int depth)
{
    Arena *arena = expansion->grammar->arena;
    g_autoptr(GString) text = g_string_new(NULL);

    for (; **cursor && **cursor != '>'; ++*cursor) {
        if (**cursor != '<') {
            *cursor += **cursor == '\\';
            g_string_append_c(text, **cursor);
            continue;
        }
        ++*cursor;

        const char *inside = expand(expansion, cursor, scope, depth);
        const char *equals = strchr(inside, '=');

        g_assert(**cursor == '>');
        if (inside[0] == '!') {
            g_ptr_array_add(expansion->marks, (char *)inside + 1);
        } else if (inside[0] == '+') {
            g_string_append(expansion->appendix, inside + 1);
        } else if (equals) {
            Binding binding = {arena_strndup(arena, inside, (size_t)(equals - inside)), equals + 1,
                               scope};

            scope = arena_copy(arena, &binding, sizeof binding);
        } else {
            g_string_append(text, look_up(expansion, inside, scope, depth));
        }
    }
    return arena_strndup(arena, text->str, text->len);
}

Sentence grammar_generate(const Grammar *grammar, const char *start, unsigned seed, bool plain)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Expansion expansion = {
        grammar, random, plain, 0, arena_list(grammar->arena), arena_string(grammar->arena)};
    Binding number = {"seed", arena_printf(grammar->arena, "%u", seed), NULL};
    const char *text = look_up(&expansion, start, &number, 0);

    return (Sentence){g_string_prepend(expansion.appendix, text)->str, expansion.marks};
}
