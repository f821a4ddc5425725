/* Mutations that move whole words, parentheses and lines. Few changes of a byte get past a parser;
 * these reach what lies behind it. */
#include "tests/fuzz/fuzz.h"

#include <string.h>

typedef struct {
    const char *bytes;
    size_t start, end;
} Piece;

typedef enum { GRAIN_WORD, GRAIN_OPERAND, GRAIN_LINE, GRAINS } Grain;

static const char *const extremes[] = {
    "0",      "1",          "-1",          "2",
    "8",      "64",         "100000",      "2147483647",
    "1e38",   "2000000000", "-2147483647", "9223372036854775807_8",
    "1d308",  "(1.,0.)",    ".true.",      "-9223372036854775807_8",
    "'a'",    "''",         "z'ff'",       "9223372036854775807",
    "2hab",   ":",          "*",           "1:0",
    "[1, 2]", "null()",     "[real::]",    "",
};

/* Knuth's MMIX generator, since a GRand takes longer to seed than a short text to parse. */
static size_t draw(uint64_t *state, size_t choices)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 33) % choices;
}

static bool is_within(char byte, Grain grain)
{
    return grain == GRAIN_LINE ? byte != '\n' : g_ascii_isalnum(byte) || byte == '_';
}

/* An operand is a word with the parentheses after it. */
static Piece draw_piece(uint64_t *state, const char *bytes, size_t size, Grain grain)
{
    size_t start = draw(state, size + 1);

    while (start < size && !is_within(bytes[start], grain))
        start++;
    while (start > 0 && is_within(bytes[start - 1], grain))
        start--;

    size_t end = start;

    for (int depth = 0; end < size && bytes[end] != '\n'; end++) {
        depth += grain == GRAIN_OPERAND && bytes[end] == '(';
        if (depth == 0 && !is_within(bytes[end], grain))
            break;
        depth -= depth > 0 && bytes[end] == ')';
    }
    return (Piece){bytes, start, end + (grain == GRAIN_LINE && end < size)};
}

/* Writes the text to `out`, with a piece of `other` in the place of one of its own. */
static size_t graft(uint64_t state, const uint8_t *data, size_t size, const uint8_t *other,
                    size_t other_size, uint8_t *out, size_t room)
{
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    Grain grain = draw(&state, GRAINS);
    Piece old = draw_piece(&state, text->str, size, grain);
    Piece new = draw_piece(&state, (const char *)other, other_size, grain);
    size_t variant = draw(&state, 4);

    if (grain == GRAIN_LINE && variant < 2) {
        old.end = old.start;
    } else if (grain == GRAIN_LINE && variant == 2) {
        new.end = new.start;
    } else if (variant == 0) {
        const char *extreme = extremes[draw(&state, G_N_ELEMENTS(extremes))];

        new = (Piece){extreme, 0, strlen(extreme)};
    }
    g_string_erase(text, (gssize)old.start, (gssize)(old.end - old.start));
    g_string_insert_len(text, (gssize)old.start, new.bytes + new.start,
                        (gssize)(new.end - new.start));
    memcpy(out, text->str, MIN(text->len, room));
    return MIN(text->len, room);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return seed % 2 ? LLVMFuzzerMutate(data, size, room)
                    : graft(seed, data, size, data, size, data, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed)
{
    return graft(seed, data, size, other, other_size, out, room);
}
