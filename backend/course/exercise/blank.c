/* Blanks. A line names its blank by the label or the letter; the rest is read as the key's own
 * answer is, and the two readings are compared. */
#include "backend/course/exercise/blank.h"

#include <math.h>
#include <string.h>

/* ---- Which blank a line fills ---- */

/* How many words of the line the label takes up; 0 if the line does not start with it. */
static int label_length(Phrase line, Phrase label)
{
    guint32 unseen = (1U << label.count) - 1;
    int at = 0;

    for (; unseen && at < line.count; at++) {
        int found = 0;

        while (found < label.count &&
               !(unseen >> found & 1 && phrase_has(line, at, label.words[found].text)))
            found++;
        if (found < label.count)
            unseen &= ~(1U << found);
        else if (!phrase_has(line, at, "the after at of for and with in number loop loops , - ( )"))
            return 0;
    }
    return unseen ? 0 : at;
}

/* The index of the blank, or -1. Takes its letter and its label off the line. */
static int blank_of(const Marking *marking, Phrase *line)
{
    const GPtrArray *blanks = marking->exercise->blanks;
    int open = phrase_has(*line, 0, "("), lettered = -1, labelled = -1, longest = 0;
    Phrase rest = *line;

    if (phrase_has(*line, open + 1, ") . :") && strlen(line->words[open].text) == 1 &&
        (guint)(*line->words[open].text - 'a') < blanks->len) {
        lettered = *line->words[open].text - 'a';
        rest = phrase_from(*line, open + 2);
    }
    for (guint i = 0; i < blanks->len; i++) {
        const Blank *blank = blanks->pdata[i];
        int length = label_length(rest, phrase_of_text(marking->arena, blank->label));

        if (length > longest) {
            longest = length;
            labelled = (int)i;
        }
    }
    /* After a letter, what looks like a label but has no answer after it is the answer. */
    if (lettered >= 0 && longest == rest.count && lettered != labelled)
        longest = 0;
    if (longest > 0 || lettered >= 0)
        *line = phrase_from(rest, longest);
    return longest > 0 ? labelled : lettered;
}

/* ---- Reading ---- */

typedef struct {
    const Word *unread; /* the first word that makes no sense; or NULL */
    bool yes;
    GArray *numbers;  /* of double */
    GPtrArray *names; /* of strings: each with its numbers, in lower case */
} Reading;

static void read_numbers(Phrase answer, bool allow_names, Reading *reading)
{
    static const char *const small[] = {"zero none", "one",   "two",   "three", "four", "five",
                                        "six",       "seven", "eight", "nine",  "ten"};

    for (int i = 0; i < answer.count; i++) {
        const Word *word = &answer.words[i];
        double number = word->kind == WORD_NUMBER ? word->number : NAN;

        for (size_t k = 0; k < G_N_ELEMENTS(small); k++)
            number = phrase_has(answer, i, small[k]) ? (double)k : number;
        if (!isnan(number))
            g_array_append_val(reading->numbers, number);
        else if (phrase_has(answer, i, "=")) /* what came before was working */
            *reading = (Reading){NULL, reading->yes, g_array_set_size(reading->numbers, 0),
                                 reading->names};
        else if (!reading->unread && !phrase_has(answer, i, ", ; . : ( ) and") &&
                 !(allow_names && (word->kind == WORD_NAME || phrase_has(answer, i, "- -> '"))))
            reading->unread = word;
    }
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void read_names(Arena *arena, Phrase answer, Reading *reading)
{
    GPtrArray *names = reading->names;

    for (int i = 0; i < answer.count && !reading->unread; i++) {
        const Word *word = &answer.words[i];

        if (phrase_has(answer, i,
                       ", ; . : = ( ) & and the loop loops only by none neither no nothing"))
            continue;
        if (word->kind == WORD_NAME)
            g_ptr_array_add(names, (void *)word->text);
        else if (word->kind == WORD_NUMBER && names->len > 0)
            names->pdata[names->len - 1] =
                arena_printf(arena, "%s %s", (char *)names->pdata[names->len - 1], word->text);
        else
            reading->unread = word;
    }
    g_ptr_array_sort(names, by_text);
}

/* The numbers of a reason are those after "distance", if it has that word. */
static void read_yes_no(Phrase answer, Reading *reading)
{
    int at = 0;

    while (at < answer.count - 1 && phrase_has(answer, at, "it is it's ' s"))
        at++;
    reading->yes = phrase_has(answer, at, "yes y legal true ok valid safe allowed");
    if (!reading->yes && !phrase_has(answer, at, "no n not illegal false invalid unsafe")) {
        reading->unread = &answer.words[at];
        return;
    }
    for (int i = at; i < answer.count; i++)
        at = phrase_has(answer, i, "distance dist d") ? i : at;
    if (!reading->yes)
        read_numbers(phrase_from(answer, at + 1), true, reading);
}

static Reading read_answer(Arena *arena, BlankKind kind, Phrase answer, bool single)
{
    Reading reading = {.numbers = arena_array(arena, sizeof(double)), .names = arena_list(arena)};

    switch (kind) {
    case BLANK_NUMBERS:
        read_numbers(answer, single, &reading);
        if (reading.numbers->len == 0 && !reading.unread)
            reading.unread = answer.words;
        break;
    case BLANK_NAMES:
        read_names(arena, answer, &reading);
        break;
    case BLANK_YES_NO:
        read_yes_no(answer, &reading);
        break;
    }
    return reading;
}

/* ---- Judging. These say what is wrong without giving the answer away; NULL if nothing is. ---- */

static const char *fault_of_numbers(Arena *arena, const GArray *given, const GArray *wanted)
{
    if (given->len != wanted->len)
        return arena_printf(arena, "it takes %u number%s, not %u", wanted->len,
                            wanted->len == 1 ? "" : "s", given->len);
    for (guint i = 0; i < given->len; i++) {
        double number = g_array_index(given, double, i);

        if (number != g_array_index(wanted, double, i))
            return given->len == 1 ? arena_printf(arena, "it is not %.10g", number)
                                   : arena_printf(arena, "the first fault is the %.10g in place %u",
                                                  number, i + 1);
    }
    return NULL;
}

static const char *fault_of_names(Arena *arena, GPtrArray *given, GPtrArray *wanted)
{
    guint same = 0;

    for (guint i = 0; i < given->len; i++)
        if (!g_ptr_array_find_with_equal_func(wanted, given->pdata[i], g_str_equal, NULL))
            return arena_printf(
                arena, "%s does not belong",
                (char *)arena_own(arena, g_ascii_strup(given->pdata[i], -1), g_free));
    while (same < MIN(given->len, wanted->len) &&
           strcmp(given->pdata[same], wanted->pdata[same]) == 0)
        same++;
    if (same == given->len && same == wanted->len)
        return NULL;
    return given->len > wanted->len ? "something is named twice" : "something is left out";
}

static const char *fault_of(Arena *arena, BlankKind kind, const Reading *given,
                            const Reading *wanted)
{
    if (kind == BLANK_NAMES)
        return fault_of_names(arena, given->names, wanted->names);
    if (given->yes != wanted->yes)
        return given->yes ? "the answer is not yes" : "the answer is not no";

    const char *fault = fault_of_numbers(arena, given->numbers, wanted->numbers);

    if (kind == BLANK_NUMBERS || !fault)
        return fault;
    if (wanted->numbers->len == 0)
        return NULL;
    return given->numbers->len == 0 ? "no is right, but the reason is missing"
                                    : "no is right, but not for that reason";
}

static void mark_blank(Marking *marking, const Blank *blank, Phrase answer)
{
    static const char *const expected[] = {"numbers", "names", "yes or no"};
    Arena *arena = marking->arena;
    const char *fault = "";

    for (guint i = 0; fault && i < blank->solutions->len; i++) {
        Reading wanted = read_answer(arena, blank->kind,
                                     phrase_of_text(arena, blank->solutions->pdata[i]), true);
        Reading given = read_answer(arena, blank->kind, answer, wanted.numbers->len == 1);

        if (given.unread) {
            diagnose_error(marking->diagnostics, given.unread->span,
                           "cannot read '%s' here; '%s' takes %s",
                           word_spelling(arena, given.unread), blank->label, expected[blank->kind]);
            return;
        }
        fault = fault_of(arena, blank->kind, &given, &wanted);
    }
    mark(marking, fault ? MARK_WRONG : MARK_RIGHT, phrase_span(answer), "`%s`%s%s", blank->label,
         fault ? "; " : "", fault ? fault : "");
}

static void refuse_line(const Marking *marking, Phrase line)
{
    const GPtrArray *blanks = marking->exercise->blanks;
    GString *labels = arena_string(marking->arena);

    for (guint i = 0; i < blanks->len; i++)
        g_string_append_printf(labels, "%s'%s'", i > 0 ? ", " : "",
                               ((const Blank *)blanks->pdata[i])->label);
    diagnose_error(marking->diagnostics, phrase_span(line),
                   "cannot tell which question this answers; start it with the question's letter, "
                   "or with one of %s",
                   labels->str);
}

void mark_blanks(Marking *marking)
{
    const GPtrArray *blanks = marking->exercise->blanks;
    Phrase *answers = NEW_ARRAY(marking->arena, Phrase, blanks->len);
    GArray *others = arena_array(marking->arena, sizeof(Phrase));

    for (guint i = 0; i < marking->lines->len; i++) {
        Phrase line = g_array_index(marking->lines, Phrase, i);
        int blank = blank_of(marking, &line);

        while (blank >= 0 && phrase_has(line, 0, ": = - ? is are loop loops"))
            line = phrase_from(line, 1);
        if (blank < 0 && marking->exercise->open.mark)
            g_array_append_val(others, line);
        else if (blank < 0)
            refuse_line(marking, line);
        else if (line.count > 0 && answers[blank].count > 0)
            diagnose_error(marking->diagnostics, phrase_span(line),
                           "line %d has answered '%s' already",
                           span_line(phrase_span(answers[blank])),
                           ((const Blank *)blanks->pdata[blank])->label);
        else if (line.count > 0)
            answers[blank] = line;
    }
    for (guint i = 0; i < blanks->len; i++) {
        const Blank *blank = blanks->pdata[i];

        if (answers[i].count > 0)
            mark_blank(marking, blank, answers[i]);
        else
            mark(marking, MARK_MISSING, (Span){0}, "`%s`", blank->label);
    }
    marking->lines = others;
}
