/* Folding a long line of C: after the loosest operator that leaves a well-filled line, with the
 * rest aligned under the bracket that is open there. */
#include "backend/c/fold.h"

#include <stdbool.h>
#include <string.h>

enum { NO_BREAK = 1 << 20, BRACKET_COST = 8, DEEPEST = 32, LAST_ALIGNED_COLUMN = 56 };

typedef struct {
    int depth;
    int columns[DEEPEST]; /* just after each open bracket */
} Brackets;

/* What it costs to break at the blank at `blank`, brackets apart. */
static int break_cost(const char *blank)
{
    char before = blank[-1];

    if (blank[1] == '{' && blank[2] == '\0')
        return NO_BREAK;
    if (before == ',' || before == ';' || (before == '"' && blank[1] == '"'))
        return 0;
    if (blank[1] == '?' || blank[1] == ':' || (before == '|' && blank[-2] == '|'))
        return 1;
    if (before == '&' && blank[-2] == '&')
        return 2;
    if (before == '<' || before == '>' || (before == '=' && strchr("<>=!", blank[-2])))
        return 3;
    if (before == '+' || before == '-')
        return 4;
    if ((before == '*' || before == '/' || before == '%') && blank[-2] == ' ')
        return 5;
    return before == '=' ? 2 * BRACKET_COST : NO_BREAK;
}

static const char *literal_end(const char *quote)
{
    const char *c = quote + 1;

    while (*c && *c != *quote)
        c += *c == '\\' && c[1] ? 2 : 1;
    return *c ? c : c - 1;
}

/* The blank at which to break `text`, which starts at `column`; or NULL. Leaves in `open` the
 * brackets that are open there. */
static const char *best_break(const char *text, int column, Brackets *open)
{
    Brackets now = *open;
    const char *best = NULL;
    int room = MAX(LINE_WIDTH - column, LINE_WIDTH / 3), least = NO_BREAK;

    if (strnlen(text, (size_t)room + 1) <= (size_t)room)
        return NULL;
    for (const char *c = text; *c && (c - text <= room || !best); c++) {
        if (*c == '"' || *c == '\'') {
            c = literal_end(c);
        } else if (*c == '(' || *c == '[' || *c == '{') {
            now.columns[MIN(now.depth, DEEPEST - 1)] = column + (int)(c - text) + 1;
            now.depth++;
        } else if (*c == ')' || *c == ']' || *c == '}') {
            now.depth = MAX(now.depth - 1, 0);
        } else if (*c == ' ' && c - text >= 2) {
            int cost = break_cost(c) + BRACKET_COST * now.depth;

            if (c - text < room / 3 && c[-1] != '|' && c[-1] != '&')
                cost += 2 * BRACKET_COST;
            if (cost <= least && cost < NO_BREAK) {
                least = cost;
                best = c;
                *open = now;
            }
        }
    }
    return best;
}

static void append_line(GString *out, int indent, const char *text, size_t length)
{
    size_t start = out->len;

    g_string_set_size(out, start + (size_t)indent + length + 1);
    memset(out->str + start, ' ', (size_t)indent);
    memcpy(out->str + start + indent, text, length);
    out->str[out->len - 1] = '\n';
}

/* Under the innermost bracket that is not too far to the right, or indented from it. */
static int continuation(const Brackets *open, int indent)
{
    int innermost = MIN(open->depth, DEEPEST) - 1;

    for (int i = innermost; i >= 0; i--)
        if (open->columns[i] <= LAST_ALIGNED_COLUMN)
            return open->columns[i] + (i < innermost ? INDENT_WIDTH : 0);
    return indent + (open->depth > 0 ? 2 : 1) * INDENT_WIDTH;
}

void fold_line(GString *out, int indent, const char *line)
{
    Brackets open = {0};
    int column = indent;

    for (const char *blank = best_break(line, column, &open); blank;
         blank = best_break(line, column, &open)) {
        append_line(out, column, line, (size_t)(blank - line));
        line = blank + 1;
        column = continuation(&open, indent);
    }
    append_line(out, column, line, strlen(line));
}
