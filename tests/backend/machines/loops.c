/* Seeded random loops. */
#include "tests/backend/machines/loops.h"

#include "frontend/walk.h"

int scale(void)
{
    const char *given = g_getenv("MACHINE_LOOPS");

    return given ? (int)g_ascii_strtoll(given, NULL, 10) : 1;
}

static bool is_do(const Stmt *stmt)
{
    return stmt->kind == STMT_DO;
}

Region *region_of(const Test *test, const char *fragment)
{
    const Program *program = parse_text(test, "test.loop", fragment);
    Unit *unit = program->units->pdata[0];

    return region_new(test->arena, facts_new(test->arena, program), unit,
                      block_find(unit->body, is_do), false);
}

bool expect_agreement(const char *loop, const Simulation *simulation)
{
    expect(!simulation->fault, "%s%s", loop, simulation->fault);
    return !simulation->refusal;
}

typedef struct {
    GRand *random;
    GString *text;
    bool nested;
    int oddity; /* the chance in 100 of each thing that is not plain */
} Author;

static int roll(const Author *author, int count)
{
    return g_rand_int_range(author->random, 0, count);
}

static bool is_odd(const Author *author)
{
    return roll(author, 100) < author->oddity;
}

static void add_choice(const Author *author, const char *choices)
{
    g_auto(GStrv) list = g_strsplit(choices, "|", -1);

    g_string_append(author->text, list[roll(author, (int)g_strv_length(list))]);
}

static void add_reference(const Author *author)
{
    if (is_odd(author)) {
        add_choice(author, "S|T");
    } else if (author->nested && roll(author, 3) == 0) {
        add_choice(author, "G|H");
        add_choice(author, "(I,J)|(I,J)|(I-1,J)|(I+1,J-1)|(I,J+1)|(J,I)|(J,I+2)");
    } else {
        add_choice(author, "A|B|C|D|E|F");
        add_choice(author, is_odd(author) ? "(2*I)|(N-I)|(IP(I))|(I+K)|(3)|(K)|(2*I+1)"
                                          : "(I)|(I)|(I)|(I-1)|(I+1)|(I-2)|(I+3)");
    }
}

static void add_value(const Author *author)
{
    for (int terms = roll(author, 3); terms > 0; terms--) {
        add_reference(author);
        add_choice(author, is_odd(author) ? " + I*| + Q*| + 2.0*" : " + | + | - |*");
    }
    add_reference(author);
}

static void add_statements(const Author *author, int count, int depth)
{
    for (; count > 0; count--) {
        bool branch = depth < 2 && is_odd(author);

        if (branch)
            g_string_append(author->text, "IF (");
        add_reference(author);
        g_string_append(author->text, branch ? " > 4) THEN\n" : " = ");
        if (branch) {
            add_statements(author, 1 + roll(author, 2), depth + 1);
            g_string_append(author->text, "ELSE\n");
            add_statements(author, roll(author, 2), depth + 1);
        } else {
            add_value(author);
        }
        g_string_append(author->text, branch ? "END IF\n" : "\n");
    }
}

const char *random_loop(const Test *test, GRand *random, bool nested)
{
    Author author = {random, arena_string(test->arena), .oddity = 0};

    author.nested = nested && roll(&author, 4) == 0;
    author.oddity = 8 * roll(&author, 4);
    if (author.nested)
        add_choice(&author, "DO J = 1, 4\n|DO J = 2, 5\nA(J) = B(J) + 1\n");
    add_choice(&author, "DO I = 1, N\n|DO I = 1, N\n|DO I = 2, N\n|DO I = N, 1, -1\n|"
                        "DO I = 1, 2*N, 2\n|DO I = K, N\n");
    add_statements(&author, 1 + roll(&author, 4), 0);
    g_string_append(author.text, author.nested ? "END DO\nEND DO\n" : "END DO\n");
    return author.text->str;
}
