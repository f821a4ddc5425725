/* Reads a stated dependence. The parts may come in any order; only that of the two ends counts. */
#include "backend/course/topics/claim.h"

#include <math.h>
#include <string.h>

typedef struct {
    Marking *marking;
    const Subject *subject;
    Phrase line;
    int at;

    Claim *claim;
    int kinds, statements, references, distances, directions; /* how many have been read */
    ClaimedEnd ends[2];
    bool sink_first;
    enum { EXPECT_EITHER, EXPECT_DISTANCE, EXPECT_DIRECTION } expected;
    Direction signs[SKETCH_DEPTH + 1]; /* the first may be the = of "direction = <, >" */
} ClaimReader;

static bool next_is(const ClaimReader *reader, int ahead, const char *choices)
{
    return phrase_has(reader->line, reader->at + ahead, choices);
}

static bool number_at(const ClaimReader *reader, int ahead)
{
    return reader->at + ahead < reader->line.count &&
           reader->line.words[reader->at + ahead].kind == WORD_NUMBER;
}

/* ---- The parts. Each returns the number of words that it took: 0 if they are not its own. ---- */

static int read_kind(ClaimReader *reader)
{
    static const char *const names[] = {
        [DEP_TRUE] = "true flow raw",
        [DEP_ANTI] = "anti antidependence antidependency antidep war",
        [DEP_OUTPUT] = "output out waw",
        [DEP_INPUT] = "input rar",
    };
    int dash = next_is(reader, 1, "-"), kind = -1, length = 1;

    for (int i = 0; i < (int)G_N_ELEMENTS(names); i++)
        kind = next_is(reader, 0, names[i]) ? i : kind;
    if (next_is(reader, 0, "read write") && next_is(reader, 1 + dash, "after") &&
        next_is(reader, 2 + 2 * dash, "read write")) {
        bool sink_reads = next_is(reader, 0, "read");

        length = 3 + 2 * dash;
        if (next_is(reader, length - 1, "read"))
            kind = sink_reads ? DEP_INPUT : DEP_ANTI;
        else
            kind = sink_reads ? DEP_TRUE : DEP_OUTPUT;
    }
    if (kind < 0 || (reader->kinds++ > 0 && (DepKind)kind != reader->claim->kind))
        return 0;
    reader->claim->kind = kind;
    return length;
}

static int read_statement(ClaimReader *reader)
{
    const Sketch *sketch = reader->subject->sketch;
    int length = next_is(reader, 0, "s statement stmt line l") ? 2 : 1;
    bool by_arrow =
        next_is(reader, 1, "-> to") || (next_is(reader, -1, "-> to") && reader->statements == 1);

    if (!number_at(reader, length - 1) || (length == 1 && !by_arrow) || reader->statements == 2)
        return 0;

    double number = reader->line.words[reader->at + length - 1].number -
                    (next_is(reader, 0, "line l") ? sketch->depth : 0);

    if (number < 1 || number > sketch->count) {
        diagnose_error(reader->marking->diagnostics,
                       phrase_span((Phrase){reader->line.words + reader->at, length}),
                       "there is no such statement; they are S1 to S%d, on lines %d to %d",
                       sketch->count, sketch->depth + 1, sketch->depth + sketch->count);
        return -1;
    }
    reader->ends[reader->statements++].statement = (int)number;
    return length;
}

const char *plain_reference(Arena *arena, Phrase words)
{
    GString *text = arena_string(arena);

    for (int i = 0; i < words.count; i++)
        g_string_append(text, phrase_has(words, i, "* +") ? "" : words.words[i].text);
    return text->str;
}

/* The rank of the variable that the word names; -1 if it names none. */
static int rank_of(const Sketch *sketch, const Word *word)
{
    for (int i = 0; strlen(word->text) == 1 && i < sketch->count; i++)
        for (int j = 0; j < sketch->statements[i].count; j++)
            if (sketch->statements[i].references[j].name == g_ascii_toupper(*word->text))
                return sketch->statements[i].references[j].rank;
    return -1;
}

static int read_variable(ClaimReader *reader)
{
    const Word *word = &reader->line.words[reader->at];
    int rank = rank_of(reader->subject->sketch, word), length = 1;
    bool article = strcmp(word_spelling(reader->marking->arena, word), "a") == 0 &&
                   !next_is(reader, -1, "on for array variable") &&
                   next_is(reader, 1, "true flow distance direction loop read write");
    bool subscripted = rank > 0 && next_is(reader, 1, "(") &&
                       !next_is(reader, 2, "< = > <= >= * ? s") &&
                       (word->span.end == word[1].span.start || next_is(reader, 2, "i j k"));

    if (rank < 0 || article || (subscripted && reader->references == 2))
        return 0;
    while (subscripted && reader->at + length < reader->line.count &&
           !next_is(reader, length - 1, ")"))
        length++;
    if (subscripted)
        reader->ends[reader->references++].reference =
            plain_reference(reader->marking->arena, (Phrase){word, length});
    else
        reader->claim->variable = g_ascii_toupper(*word->text);
    return length;
}

/* The signs of a tuple are distances if a number or a ? stands among them. */
static void open_tuple(ClaimReader *reader)
{
    bool numeric = false, signs = false;

    for (int i = 1; reader->at + i < reader->line.count && !next_is(reader, i, ")"); i++) {
        if (reader->line.words[reader->at + i].kind == WORD_NAME)
            return;
        numeric |= number_at(reader, i) || next_is(reader, i, "?");
        signs |= next_is(reader, i, "< > <= >= + -") || (next_is(reader, i, "=") && !numeric);
    }
    if (signs || numeric)
        reader->expected =
            signs || reader->expected == EXPECT_DIRECTION ? EXPECT_DIRECTION : EXPECT_DISTANCE;
    if (reader->expected == EXPECT_DIRECTION && reader->directions == 1 && next_is(reader, -1, "="))
        reader->directions = 0;
}

static int read_direction(ClaimReader *reader)
{
    static const char *const signs[] = {
        [DIR_LESS] = "< +",
        [DIR_EQUAL] = "= 0",
        [DIR_LESS | DIR_EQUAL] = "<=",
        [DIR_GREATER] = "> -",
        [DIR_LESS | DIR_GREATER] = "\u2260",
        [DIR_GREATER | DIR_EQUAL] = ">=",
        [DIR_ANY] = "*",
    };

    if (reader->expected != EXPECT_DIRECTION && !next_is(reader, 0, "< > <= >="))
        return 0;
    for (Direction direction = DIR_LESS; direction <= DIR_ANY; direction++) {
        if (next_is(reader, 0, signs[direction])) {
            reader->signs[MIN(reader->directions, SKETCH_DEPTH)] = direction;
            reader->directions++;
            return 1;
        }
    }
    return 0;
}

static int read_distance(ClaimReader *reader)
{
    const Word *word = &reader->line.words[reader->at];
    bool known =
        number_at(reader, 0) && fabs(word->number) < INT_MAX && word->number == trunc(word->number);

    if (!known && !next_is(reader, 0, "? * varies varying unknown nonconstant"))
        return 0;
    if (reader->distances < SKETCH_DEPTH)
        reader->claim->levels[reader->distances] =
            (DepLevel){.constant = known, .distance = (int64_t)word->number};
    reader->distances++;
    return 1;
}

static int read_other(ClaimReader *reader)
{
    static const char fillers[] =
        "-> , ; : . = - / a an and array at backward between by carried dep dependence dependency "
        "for forward from has in independent is it itself kind loop of on scalar sink source the "
        "there to type variable vector via with";

    if (next_is(reader, 0, "distance dist d"))
        reader->expected = EXPECT_DISTANCE;
    else if (next_is(reader, 0, "direction dir"))
        reader->expected = EXPECT_DIRECTION;
    else if (next_is(reader, 0, ")"))
        reader->expected = EXPECT_EITHER;
    else if (next_is(reader, 0, "("))
        open_tuple(reader);
    else if (next_is(reader, 0, "depends dependent"))
        reader->sink_first = reader->statements + reader->references > 0;
    else if (!next_is(reader, 0, fillers))
        return 0;
    return 1;
}

/* ---- The whole line ---- */

static bool read_parts(ClaimReader *reader)
{
    static int (*const parts[])(ClaimReader *) = {read_kind,      read_statement, read_variable,
                                                  read_direction, read_distance,  read_other};

    while (reader->at < reader->line.count) {
        const Word *word = &reader->line.words[reader->at];
        int length = 0;

        for (size_t i = 0; length == 0 && i < G_N_ELEMENTS(parts); i++)
            length = parts[i](reader);
        if (length == 0)
            diagnose_error(reader->marking->diagnostics, word->span,
                           "cannot read '%s' here; a line gives one dependence: its kind, source, "
                           "sink and distance",
                           word_spelling(reader->marking->arena, word));
        if (length <= 0)
            return false;
        reader->at += length;
    }
    return true;
}

static bool says(const ClaimReader *reader, const char *word)
{
    for (int i = 0; i < reader->line.count; i++)
        if (phrase_has(reader->line, i, word))
            return true;
    return false;
}

/* What the line lacks, or NULL. */
static const char *finish(ClaimReader *reader)
{
    Claim *claim = reader->claim;
    int depth = reader->subject->sketch->depth;
    int extra = reader->directions == depth + 1 && reader->signs[0] == DIR_EQUAL;

    /* One statement is both ends, where two references or the word "itself" show that. */
    if (reader->statements == 1 &&
        (reader->references == 2 || says(reader, "itself") || reader->subject->sketch->count == 1))
        reader->ends[reader->statements++].statement = reader->ends[0].statement;
    if (reader->references == 1) {
        claim->variable = g_ascii_toupper(*reader->ends[0].reference);
        reader->ends[0].reference = NULL;
    }
    if (reader->distances == 0 && says(reader, "independent"))
        while (reader->distances < depth)
            claim->levels[reader->distances++].constant = true;
    claim->source = reader->ends[reader->sink_first];
    claim->sink = reader->ends[!reader->sink_first];
    claim->has_distance = reader->distances > 0;
    claim->has_direction = reader->directions > 0;
    for (int i = 0; i < depth; i++)
        claim->levels[i].direction = reader->signs[i + extra];
    if (reader->kinds == 0)
        return "its kind: true, anti, output or input";
    if (reader->statements < 2 && reader->references < 2 && reader->subject->sketch->count > 1)
        return "its source and its sink, as in S1 -> S2";
    if ((claim->has_distance && reader->distances != depth) ||
        (claim->has_direction && reader->directions - extra != depth))
        return depth == 1 ? "just one distance" : "vectors with an entry for each loop";
    return NULL;
}

bool claim_read(Marking *marking, const Subject *subject, Phrase line, Claim *claim)
{
    ClaimReader reader = {marking, subject, line, .claim = claim};

    *claim = (Claim){.span = phrase_span(line)};
    if (!read_parts(&reader))
        return false;

    const char *lacking = finish(&reader);

    if (lacking)
        diagnose_error(marking->diagnostics, claim->span, "this dependence needs %s", lacking);
    return !lacking;
}
