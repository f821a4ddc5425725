/* An answer file as lines of words, without what people dress answers in: comments, bullets,
 * numbering, emphasis, the bars and the heading of a table. */
#pragma once

#include "support/span.h"

typedef enum { WORD_NAME, WORD_NUMBER, WORD_SIGN } WordKind;

/* Letters and digits never share a word, so "S1" and "level 1" are two words each. */
typedef struct {
    WordKind kind;
    const char *text; /* in lower case. Every arrow is "->", and every bracket "(" or ")". */
    double number;
    Span span;
} Word;

typedef struct {
    const Word *words;
    int count;
} Phrase;

/* Of Phrase: one for each line that says something. */
GArray *phrases_of(Arena *arena, const SourceFile *file);

/* The first line of a text of doall's own. */
Phrase phrase_of_text(Arena *arena, const char *text);

Phrase phrase_from(Phrase phrase, int start);
Span phrase_span(Phrase phrase); /* it must have a word */

/* Whether the phrase has a word at `index`, and that is one of the blank-separated `choices`. */
bool phrase_has(Phrase phrase, int index, const char *choices);

/* The word as it was written. */
const char *word_spelling(Arena *arena, const Word *word);
