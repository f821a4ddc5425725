/* Cuts an answer file into words. */
#include "backend/course/exercise/words.h"

#include <string.h>

/* What word processors and habits make of signs. The longer come first; "" is dropped. */
static const char *const spellings[][2] = {
    {"-->", "->"},    {"->", "->"},    {"=>", "->"},    {"\u2192", "->"}, {"\u21D2", "->"},
    {"\u27F6", "->"}, {"<=", "<="},    {">=", ">="},    {"\u2264", "<="}, {"\u2265", ">="},
    {"\u2212", "-"},  {"\u2013", "-"}, {"\u2014", "-"}, {"\u2022", "-"},  {"[", "("},
    {"]", ")"},       {"{", "("},      {"}", ")"},      {"...", ""},      {"\u2026", ""},
    {"**", ""},       {"`", ""},       {"|", ""},       {"\"", ""},       {"\u00A0", ""},
    {"\uFEFF", ""},   {"_", ""},
};

/* Returns the length of the sign at `text`. */
static size_t read_sign(Arena *arena, const char *text, Word *word)
{
    size_t length = 1;

    word->kind = WORD_SIGN;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (g_str_has_prefix(text, spellings[i][0])) {
            word->text = spellings[i][1];
            return strlen(spellings[i][0]);
        }
    }
    while (((unsigned char)text[length] & 0xC0) == 0x80)
        length++;
    word->text = g_ascii_isspace(*text) ? "" : arena_strndup(arena, text, length);
    return length;
}

static size_t read_word(Arena *arena, const char *text, Word *word)
{
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z);

    if (length > 0) {
        word->kind = WORD_NAME;
        word->text = arena_own(arena, g_ascii_strdown(text, (gssize)length), g_free);
        return length;
    }
    length = strspn(text, G_CSET_DIGITS);
    if (length == 0)
        return read_sign(arena, text, word);
    if (text[length] == '.' && g_ascii_isdigit(text[length + 1]))
        length += 1 + strspn(text + length + 1, G_CSET_DIGITS);
    word->kind = WORD_NUMBER;
    word->text = arena_strndup(arena, text, length);
    word->number = g_ascii_strtod(word->text, NULL);
    return length;
}

/* A + or - that touches a number is its sign. */
static void add_word(Arena *arena, GArray *words, Word word)
{
    Phrase before = {(const Word *)words->data, (int)words->len};

    if (word.kind == WORD_NUMBER && phrase_has(before, before.count - 1, "+ -") &&
        before.words[before.count - 1].span.end == word.span.start) {
        const Word *sign = &before.words[before.count - 1];

        if (*sign->text == '-')
            word =
                (Word){WORD_NUMBER, arena_printf(arena, "-%s", word.text), -word.number, word.span};
        word.span.start = sign->span.start;
        g_array_set_size(words, words->len - 1);
    }
    g_array_append_val(words, word);
}

static Phrase read_line(Arena *arena, const char *text, Span line)
{
    GArray *words = arena_array(arena, sizeof(Word));

    for (uint32_t at = line.start; at < line.end && text[at] != '#' && text[at] != '!' &&
                                   !g_str_has_prefix(text + at, "//") &&
                                   !g_str_has_prefix(text + at, "```");) {
        Word word = {.span = {line.file, at, at}};

        at = word.span.end = at + read_word(arena, text + at, &word);
        if (*word.text)
            add_word(arena, words, word);
    }

    Phrase phrase = {(const Word *)words->data, (int)words->len};

    if (phrase.count > 2 && phrase.words[0].kind == WORD_NUMBER && phrase_has(phrase, 1, ". )"))
        return phrase_from(phrase, 2);
    return phrase_from(phrase, phrase_has(phrase, 0, "- * +"));
}

/* As under the heading of a table. */
static bool is_rule(const char *text, Span line)
{
    size_t length = line.end - line.start;

    return strspn(text + line.start, "|-=:+ \t\r") >= length &&
           (memmem(text + line.start, length, "--", 2) ||
            memmem(text + line.start, length, "==", 2));
}

GArray *phrases_of(Arena *arena, const SourceFile *file)
{
    GArray *phrases = arena_array(arena, sizeof(Phrase));
    uint32_t length;
    const char *text = source_file_text(file, &length);
    bool heading = false; /* the line before may be that of a table */

    for (Span line = {file, 0, 0}; line.start < length; line.start = line.end + 1) {
        const char *end = memchr(text + line.start, '\n', length - line.start);

        line.end = end ? (uint32_t)(end - text) : length;

        bool barred = memchr(text + line.start, '|', line.end - line.start);
        Phrase phrase = is_rule(text, line) ? (Phrase){0} : read_line(arena, text, line);

        if (heading && barred && is_rule(text, line))
            g_array_set_size(phrases, phrases->len - 1);
        if (phrase.count > 0)
            g_array_append_val(phrases, phrase);
        heading = barred && phrase.count > 0;
    }
    return phrases;
}

Phrase phrase_of_text(Arena *arena, const char *text)
{
    uint32_t length = strcspn(text, "\n");

    return read_line(arena, text, (Span){source_file_new(arena, "", text, length), 0, length});
}

Phrase phrase_from(Phrase phrase, int start)
{
    return start == 0 ? phrase : (Phrase){phrase.words + start, phrase.count - start};
}

Span phrase_span(Phrase phrase)
{
    return span_join(phrase.words[0].span, phrase.words[phrase.count - 1].span);
}

bool phrase_has(Phrase phrase, int index, const char *choices)
{
    if (index < 0 || index >= phrase.count)
        return false;

    const char *word = phrase.words[index].text;

    for (size_t length; *choices; choices += length + (choices[length] == ' ')) {
        length = strcspn(choices, " ");
        if (strncmp(choices, word, length) == 0 && word[length] == '\0')
            return true;
    }
    return false;
}

const char *word_spelling(Arena *arena, const Word *word)
{
    uint32_t length;
    const char *text = source_file_text(word->span.file, &length) + word->span.start;

    return g_ascii_iscntrl(*text) ? "?"
                                  : arena_strndup(arena, text, word->span.end - word->span.start);
}
