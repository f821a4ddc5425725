/* Turns the code on lines into a statement's text: drops blanks, folds case, and sets comments,
 * character constants and Hollerith constants aside, so that no later stage need know of them. */
#include "frontend/source/gather.h"

#include <string.h>

enum { LONGEST_HOLLERITH = 99999, LONGEST_STATEMENT = 4000000 };

void gather_begin(Gatherer *gatherer)
{
    gatherer->statement.literals = g_array_new(false, false, sizeof(Literal));
    gatherer->comments = g_string_new(NULL);
    gatherer->waiting = g_string_new(NULL);
    gatherer->literal = g_string_new(NULL);
}

void gather_end(Gatherer *gatherer)
{
    g_free(gatherer->statement.text);
    g_free(gatherer->statement.places);
    g_array_unref(gatherer->statement.literals);
    g_string_free(gatherer->comments, true);
    g_string_free(gatherer->waiting, true);
    g_string_free(gatherer->literal, true);
}

uint32_t skip_blanks(const char *text, uint32_t start, uint32_t end)
{
    while (start < end && is_blank(text[start]))
        start++;
    return start;
}

Span source_span(const SourceStatement *statement, int start, int end)
{
    Span span = statement->span;

    if (start >= statement->length)
        return (Span){span.file, span.end, span.end};
    span.start = statement->places[start].offset;
    span.end = statement->places[MAX(end - 1, start)].offset + 1U;
    return span;
}

/* ---- Comments and labels ---- */

static void add_comment(GString *comments, const char *text, uint32_t start, uint32_t end)
{
    while (end > start && is_blank(text[end - 1]))
        end--;
    if (end == start && comments->len == 0)
        return;
    g_string_append_len(comments, text + start, end - start);
    g_string_append_c(comments, '\n');
}

void gather_comment(Gatherer *gatherer, uint32_t start, uint32_t end)
{
    add_comment(gatherer->waiting, gatherer->text, start, end);
}

static const char *take_comments(Gatherer *gatherer)
{
    GString *comments = gatherer->comments;
    size_t length = comments->len;

    while (length > 0 && comments->str[length - 1] == '\n')
        length--;
    char *text = length > 0 ? arena_strndup(gatherer->arena, comments->str, length) : NULL;

    g_string_truncate(comments, 0);
    return text;
}

void gather_label(Gatherer *gatherer, uint32_t start, uint32_t end)
{
    Span span = {gatherer->file, start, end};
    int label = 0;

    for (uint32_t at = start; at < end && label <= LARGEST_LABEL; at++)
        if (g_ascii_isdigit(gatherer->text[at]))
            label = 10 * label + (gatherer->text[at] - '0');
    if (label == 0 || label > LARGEST_LABEL) {
        diagnose_error(gatherer->diagnostics, span, "a label must be from 1 to %d", LARGEST_LABEL);
        return;
    }
    gatherer->statement.label = label;
    gatherer->statement.label_span = span;
}

/* ---- The text ---- */

static void reserve(Gatherer *gatherer, int more)
{
    SourceStatement *statement = &gatherer->statement;

    if (statement->length + more < gatherer->capacity)
        return;
    gatherer->capacity = 2 * (statement->length + more + 1);
    statement->text = g_renew(char, statement->text, gatherer->capacity);
    statement->places = g_renew(Place, statement->places, gatherer->capacity);
}

static inline void add_character(Gatherer *gatherer, char c, uint32_t at)
{
    SourceStatement *statement = &gatherer->statement;

    if (statement->length == 0) {
        statement->independent = gatherer->independent;
        gatherer->independent = false;
        statement->directives = g_steal_pointer(&gatherer->directives);
    }
    statement->text[statement->length] = c;
    statement->places[statement->length++] = (Place){at, gatherer->after_blank};
    statement->span.end = at + 1;
    gatherer->after_blank = false;
}

/* ---- Literals ---- */

bool gather_is_in_literal(const Gatherer *gatherer)
{
    return gatherer->quote || gatherer->hollerith_left > 0;
}

static Literal *last_literal(const Gatherer *gatherer)
{
    GArray *literals = gatherer->statement.literals;

    return &g_array_index(literals, Literal, literals->len - 1);
}

static void open_literal(Gatherer *gatherer, uint32_t at, bool hollerith)
{
    Literal literal = {.hollerith = hollerith, .span = {gatherer->file, at, at + 1}};

    g_array_append_val(gatherer->statement.literals, literal);
    g_string_truncate(gatherer->literal, 0);
    add_character(gatherer, LITERAL_MARK, at);
}

static void close_literal(Gatherer *gatherer)
{
    Literal *literal = last_literal(gatherer);

    literal->bytes = arena_strndup(gatherer->arena, gatherer->literal->str, gatherer->literal->len);
    literal->length = (int)gatherer->literal->len;
    literal->span.end = gatherer->statement.span.end;
}

static void add_to_literal(Gatherer *gatherer, char c)
{
    g_string_append_c(gatherer->literal, c);
    if (gatherer->hollerith_left > 0 && --gatherer->hollerith_left == 0)
        close_literal(gatherer);
}

/* Takes one byte of a literal, or two that stand for one. Returns where the next is. */
static uint32_t continue_literal(Gatherer *gatherer, uint32_t at, uint32_t end)
{
    static const char escapes[] = "abfnrtv0\\", meanings[] = "\a\b\f\n\r\t\v\0\\";
    char c = gatherer->text[at++];

    gatherer->statement.span.end = at;
    if (c == gatherer->quote) {
        /* Two quotes on one line are common enough not to close and reopen for. */
        if (at < end && gatherer->text[at] == c) {
            add_to_literal(gatherer, c);
            return at + 1;
        }
        gatherer->closed_by = c;
        gatherer->quote = 0;
        close_literal(gatherer);
        return at;
    }
    if (c == '\\' && gatherer->backslash && at < end) {
        const char *escape = strchr(escapes, gatherer->text[at]);

        if (escape) {
            c = meanings[escape - escapes];
            at++;
        }
    }
    add_to_literal(gatherer, c);
    return at;
}

/* Whether the digits that start at `digits`, followed by H, count a Hollerith constant. They do
 * not in `X2H`, `DO 10 H = 1, 2` or `REAL*8 H`. */
static bool counts_hollerith(const SourceStatement *statement, int digits)
{
    const char *text = statement->text;

    if (digits == 0)
        return false;
    if (statement->label && digits >= 7 && memcmp(text, "FORMAT(", 7) == 0)
        return true;
    if (text[digits - 1] == '*')
        return memchr(text, '/', digits) || memchr(text, '=', digits);
    return strchr("(),=/.+-", text[digits - 1]) != NULL;
}

static bool open_hollerith(Gatherer *gatherer)
{
    SourceStatement *statement = &gatherer->statement;
    int digits = statement->length, count = 0;

    while (digits > 0 && g_ascii_isdigit(statement->text[digits - 1]))
        digits--;
    if (digits == statement->length || !counts_hollerith(statement, digits))
        return false;
    for (int i = digits; i < statement->length && count <= LONGEST_HOLLERITH; i++)
        count = 10 * count + (statement->text[i] - '0');
    if (count == 0)
        return false;
    statement->length = digits;
    open_literal(gatherer, statement->places[digits].offset, true);
    gatherer->hollerith_left = count;
    return true;
}

void gather_padding(Gatherer *gatherer, int count)
{
    if (count > 0)
        gatherer->closed_by = 0;
    for (; count > 0 && gather_is_in_literal(gatherer); count--)
        add_to_literal(gatherer, ' ');
}

/* ---- Code ---- */

/* Whether the `&` at `at` is the last thing on its line, but for a comment. */
static bool continues_line(Gatherer *gatherer, uint32_t at, uint32_t end)
{
    uint32_t next = skip_blanks(gatherer->text, at + 1, end);

    if (next == end)
        return true;
    if (gatherer->text[next] != '!' || gather_is_in_literal(gatherer))
        return false;
    add_comment(gatherer->comments, gatherer->text, next + 1, end);
    return true;
}

static uint32_t gather_free_label(Gatherer *gatherer, uint32_t start, uint32_t end)
{
    uint32_t at = start;

    while (at < end && g_ascii_isdigit(gatherer->text[at]))
        at++;
    gather_label(gatherer, start, at);
    return at;
}

/* A comment after the last `;` of a line is still beside that statement. */
static void take_semicolon(Gatherer *gatherer, uint32_t at, uint32_t end)
{
    uint32_t next = skip_blanks(gatherer->text, at + 1, end);

    if (next == end || gatherer->text[next] != '!')
        gather_finish(gatherer);
}

bool gather_code(Gatherer *gatherer, uint32_t start, uint32_t end)
{
    SourceStatement *statement = &gatherer->statement;
    bool free_form = !statement->fixed_form;

    reserve(gatherer, (int)MIN(end - start, LONGEST_STATEMENT + 1));
    if (gatherer->waiting->len > 0) {
        g_string_append_len(gatherer->comments, gatherer->waiting->str,
                            (gssize)gatherer->waiting->len);
        g_string_truncate(gatherer->waiting, 0);
    }
    for (uint32_t at = start; at < end;) {
        char c = gatherer->text[at], closed_by = gatherer->closed_by;

        if (c == '&' && free_form && continues_line(gatherer, at, end))
            return true;
        if (statement->length > LONGEST_STATEMENT) {
            at++;
            continue;
        }
        if (gather_is_in_literal(gatherer)) {
            at = continue_literal(gatherer, at, end);
            continue;
        }
        gatherer->closed_by = 0;
        if (is_blank(c)) {
            gatherer->after_blank = free_form;
        } else if (c == '!') {
            add_comment(gatherer->comments, gatherer->text, at + 1, end);
            break;
        } else if (c == ';') {
            take_semicolon(gatherer, at, end);
        } else if (c == '\'' || c == '"') {
            if (c == closed_by)
                add_to_literal(gatherer, c);
            else
                open_literal(gatherer, at, false);
            gatherer->quote = c;
        } else if (statement->length == 0 && !statement->label && g_ascii_isdigit(c)) {
            at = gather_free_label(gatherer, at, end) - 1;
        } else if ((c != 'H' && c != 'h') || !open_hollerith(gatherer)) {
            add_character(gatherer, c >= 'a' && c <= 'z' ? (char)(c - 'a' + 'A') : c, at);
        }
        at++;
    }
    return false;
}

void gather_discard(Gatherer *gatherer)
{
    SourceStatement *statement = &gatherer->statement;

    statement->length = statement->label = statement->cut_column = 0;
    g_array_set_size(statement->literals, 0);
    gatherer->quote = gatherer->closed_by = 0;
    gatherer->hollerith_left = 0;
}

static void report_open_literal(Gatherer *gatherer)
{
    int cut = gatherer->statement.cut_column;

    diagnose_error(gatherer->diagnostics, last_literal(gatherer)->span, "%s%s",
                   gatherer->quote ? "this character constant has no closing quote"
                                   : "this Hollerith constant is shorter than its count",
                   cut ? arena_printf(gatherer->arena, " before column %d, where lines end", cut)
                       : "");
}

void gather_finish(Gatherer *gatherer)
{
    SourceStatement *statement = &gatherer->statement;

    if (statement->length > LONGEST_STATEMENT) {
        uint32_t start = statement->places[0].offset;

        diagnose_error(gatherer->diagnostics, (Span){gatherer->file, start, start + 1},
                       "this statement has more than %d characters; split it", LONGEST_STATEMENT);
    } else if (gather_is_in_literal(gatherer)) {
        report_open_literal(gatherer);
    } else if (statement->length > 0) {
        statement->text[statement->length] = '\0';
        statement->span.file = gatherer->file;
        statement->span.start = statement->places[0].offset;
        statement->comments = take_comments(gatherer);
        gatherer->handle(statement, gatherer->data);
    } else if (statement->label) {
        diagnose_error(gatherer->diagnostics, statement->label_span, "label %d has no statement",
                       statement->label);
    }
    gather_discard(gatherer);
}
