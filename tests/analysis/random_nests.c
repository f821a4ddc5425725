/* The dependences of random nests, as the JSON report gives them, against those found by running
 * each nest and comparing every access with every earlier one to the same element. */
#include "analysis/private.h"
#include "backend/report/report.h"
#include "frontend/walk.h"
#include "tests/analysis/subject.h"

#include <jansson.h>
#include <string.h>

enum { DEEPEST = 3, MOST_EVENTS = 1500 };

/* ---- Writing a nest ---- */

/* Affine nests have constant bounds, so one run shows every dependence that there is. Wild ones
 * have parameters, products, index arrays, changing scalars and jumps. */
typedef enum { AFFINE, WILD } Mode;

typedef struct {
    Arena *arena;
    GRand *random;
    Mode mode;
    GString *text;
} Writer;

static int between(const Writer *writer, int lowest, int highest)
{
    return g_rand_int_range(writer->random, lowest, highest + 1);
}

static const char *one_of(const Writer *writer, const char *choices)
{
    g_auto(GStrv) words = g_strsplit(choices, " ", -1);

    return arena_printf(writer->arena, "%s",
                        words[between(writer, 0, (int)g_strv_length(words) - 1)]);
}

static const char *form(const Writer *writer, int depth)
{
    Arena *arena = writer->arena;
    const char *text = arena_printf(arena, "%d", between(writer, 0, 3));

    for (int i = 0; i < depth; i++)
        if (between(writer, 0, depth) <= 1)
            text = arena_printf(arena, "%s%sI%d", text, one_of(writer, "+ + + + - +2* -2* +3*"), i);
    if (writer->mode == WILD && depth > 0 && between(writer, 0, 1))
        text = arena_printf(arena, "%s+%s", text,
                            one_of(writer, "N M K K L N*I0 M*I0 I0*I0 IP(I0) IP(K) N*(I0-1)"));
    switch (between(writer, 0, 19)) {
    case 0:
        return arena_printf(arena, "%s(%s,%d)", one_of(writer, "MOD MODULO"), text,
                            between(writer, 2, 4));
    case 1:
        return arena_printf(arena, "(%s)/%s", text, one_of(writer, "2 3 (-2)"));
    case 2:
        return arena_printf(arena, "%s(%s,%s)", one_of(writer, "MIN MAX"), text,
                            form(writer, depth));
    case 3:
        return arena_printf(arena, "ABS(%s)", text);
    default:
        return text;
    }
}

static const char *reference(const Writer *writer, int depth)
{
    int choice = between(writer, 0, 9);

    if (choice == 0)
        return "T";
    if (choice < 4)
        return arena_printf(writer->arena, "%c(%s)", choice == 1 ? 'W' : 'A', form(writer, depth));
    if (choice < 6)
        return arena_printf(writer->arena, "W(I%d+%d)", depth - 1, between(writer, 0, 1));

    const char *row = form(writer, depth);

    return arena_printf(writer->arena, "B(%s,%s)", row, form(writer, depth));
}

static const char *condition(const Writer *writer, int depth)
{
    const char *left = form(writer, depth), *sign = one_of(writer, "< <= == /= > >=");
    const char *text = arena_printf(writer->arena, "%s %s %d", left, sign, between(writer, 0, 5));

    if (between(writer, 0, 3) > 0)
        return text;
    sign = one_of(writer, ".AND. .OR. .AND..NOT.");
    return arena_printf(writer->arena, "%s %s (%s)", text, sign, condition(writer, depth));
}

static void write_block(const Writer *writer, int depth, int nesting);

static void write_loop(const Writer *writer, int depth, int nesting)
{
    const char *low = between(writer, 0, 2) ? "1" : form(writer, depth);
    const char *high = between(writer, 0, 2) ? one_of(writer, "3 4 5") : form(writer, depth);
    const char *step = one_of(writer, writer->mode == WILD ? "1 1 1 2 -1 M" : "1 1 1 1 2 3 -1 -2");

    g_string_append_printf(writer->text, "DO I%d = %s, %s, %s\n", depth, *step == '-' ? high : low,
                           *step == '-' ? low : high, step);
    write_block(writer, depth + 1, nesting + 1);
    g_string_append(writer->text, "END DO\n");
}

static void write_statement(const Writer *writer, int depth, int nesting)
{
    GString *text = writer->text;
    int choice = between(writer, 0, writer->mode == WILD ? 15 : 11);

    if (choice < 4 && depth < DEEPEST) {
        write_loop(writer, depth, nesting);
    } else if (choice == 4 && nesting < 4) {
        g_string_append_printf(text, "IF (%s) THEN\n", condition(writer, depth));
        write_block(writer, depth, nesting + 1);
        g_string_append(text, "ELSE\n");
        write_block(writer, depth, nesting + 1);
        g_string_append(text, "END IF\n");
    } else if ((choice == 5 && nesting == depth) || choice == 12) {
        g_string_append_printf(text, "IF (%s) %s\n", condition(writer, depth),
                               choice == 5 ? "CYCLE" : "EXIT");
    } else if (choice == 13) {
        g_string_append_printf(text, "%s\n",
                               one_of(writer, "K=K+1 K=K+M K=K-2 L=L+N L=K IP(1)=I0"));
    } else if (choice == 14) {
        g_string_append_printf(text, "K = MOD(%s, 7)\n", form(writer, depth));
    } else if (choice == 15 && nesting < 3 && !strstr(text->str, "WHILE")) {
        g_string_append(text, "NW = 0\nDO WHILE (NW < 2)\nNW = NW + 1\n");
        write_block(writer, depth, nesting + 1);
        g_string_append(text, "END DO\n");
    } else {
        g_string_append_printf(text, "%s = 1", reference(writer, depth));
        for (int i = between(writer, 0, 2); i > 0; i--)
            g_string_append_printf(text, " + %s", reference(writer, depth));
        g_string_append_c(text, '\n');
    }
}

static void write_block(const Writer *writer, int depth, int nesting)
{
    for (int i = between(writer, 1, nesting < 2 ? 3 : 2); i > 0; i--)
        write_statement(writer, depth, nesting);
}

/* ---- Running it ---- */

typedef struct {
    const Expr *expr;
    bool write;
    int execution; /* of its statement */
    int depth;
    const Stmt *loops[DEEPEST];
    int64_t indices[DEEPEST], steps[DEEPEST];
} Event;

typedef struct {
    Arena *arena;
    GHashTable *values;  /* of INTEGER scalars and elements, by their text */
    GHashTable *history; /* of every scalar and element, likewise: a GArray of Event */
    Event now;
    int events;
} Machine;

static int64_t evaluate(Machine *machine, const Expr *expr);

static const char *locate(Machine *machine, const Expr *expr)
{
    const char *place = expr->symbol->name;

    for (int i = 0; i < expr->count; i++)
        place =
            arena_printf(machine->arena, "%s %d", place, (int)evaluate(machine, expr->operands[i]));
    return place;
}

static void record(Machine *machine, const Expr *expr, const char *place, bool write)
{
    GArray *events = g_hash_table_lookup(machine->history, place);

    if (machine->now.depth == 0 || (expr->symbol->rank == 0 && place[0] == 'I'))
        return;
    if (!events)
        g_hash_table_insert(machine->history, (void *)place,
                            events = arena_array(machine->arena, sizeof(Event)));
    machine->now.expr = expr;
    machine->now.write = write;
    machine->events++;
    g_array_append_val(events, machine->now);
}

static void store(Machine *machine, const char *place, int64_t value)
{
    g_hash_table_insert(machine->values, (void *)place, GINT_TO_POINTER(value));
}

static int64_t apply_intrinsic(Intrinsic intrinsic, int64_t a, int64_t b)
{
    if (intrinsic == INTRINSIC_MOD || intrinsic == INTRINSIC_MODULO)
        return b == 0 ? 0 : a % b + (intrinsic == INTRINSIC_MODULO && a % b < 0 ? b : 0);
    return intrinsic == INTRINSIC_ABS ? ABS(a) : intrinsic == INTRINSIC_MIN ? MIN(a, b) : MAX(a, b);
}

static int64_t evaluate(Machine *machine, const Expr *expr)
{
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT) {
        const char *place = locate(machine, expr);
        void *value = GINT_TO_POINTER(g_str_hash(place) % 3);

        record(machine, expr, place, false);
        g_hash_table_lookup_extended(machine->values, place, NULL, &value);
        return GPOINTER_TO_INT(value);
    }

    int64_t a = expr->count > 0 ? evaluate(machine, expr->operands[0]) : 0;
    int64_t b = expr->count > 1 ? evaluate(machine, expr->operands[1]) : 0;

    if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_LOGICAL)
        return expr->kind == EXPR_INTEGER ? expr->integer : expr->logical;
    if (expr->kind == EXPR_INTRINSIC)
        return apply_intrinsic(expr->intrinsic, a, b);
    if (expr->kind == EXPR_UNARY)
        return expr->op == OP_NOT ? !a : -a;
    if (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR))
        return expr->op == OP_AND ? a && b : a || b;
    if (expr->kind == EXPR_BINARY && expr->type.base != TYPE_REAL)
        integer_operation(expr->op, a, b, &a);
    return a;
}

static StmtKind run_block(Machine *machine, Block block);

static void run_loop(Machine *machine, const Stmt *stmt)
{
    int64_t first = evaluate(machine, stmt->loop.first), last = evaluate(machine, stmt->loop.last);
    int64_t step = evaluate(machine, stmt->loop.step);
    int level = machine->now.depth++;

    for (int64_t index = first;
         (step > 0 ? index <= last : index >= last) && machine->events < MOST_EVENTS;
         index += step) {
        machine->now.loops[level] = stmt;
        machine->now.indices[level] = index;
        machine->now.steps[level] = step;
        store(machine, stmt->loop.variable->name, index);
        if (run_block(machine, stmt->loop.body) == STMT_EXIT)
            break;
    }
    machine->now.depth--;
}

/* Returns the kind of jump that ended it, or STMT_CONTINUE. */
static StmtKind run_block(Machine *machine, Block block)
{
    StmtKind jump = STMT_CONTINUE;

    for (int i = 0; i < block.count && jump == STMT_CONTINUE; i++) {
        const Stmt *stmt = block.items[i];

        machine->now.execution++;
        if (stmt->kind == STMT_ASSIGN) {
            int64_t value = evaluate(machine, stmt->assign.value);
            const char *place = locate(machine, stmt->assign.target);

            record(machine, stmt->assign.target, place, true);
            store(machine, place, value);
        } else if (stmt->kind == STMT_IF) {
            jump =
                run_block(machine, *stmt_block(stmt, !evaluate(machine, stmt->branch.condition)));
        } else if (stmt->kind == STMT_DO) {
            run_loop(machine, stmt);
        } else if (stmt->kind == STMT_WHILE) {
            while (evaluate(machine, stmt->repeat.condition) &&
                   run_block(machine, stmt->repeat.body) != STMT_EXIT)
                machine->now.execution++;
        } else {
            jump = stmt->kind;
        }
    }
    return jump;
}

/* ---- Comparing ---- */

#define VARIOUS INT64_MIN

/* Tables map "KIND SOURCE SINK DIRECTIONS" to one of these. */
typedef struct {
    int depth;
    int64_t distances[DEEPEST];
    bool exact, starred[DEEPEST];
} Distances;

static void note_pair(Arena *arena, GHashTable *found, const Event *a, const Event *b)
{
    char key[80];
    int length =
        g_snprintf(key, sizeof key, "%s %d:%d %d:%d ",
                   a->write ? (b->write ? "output" : "true") : (b->write ? "anti" : "input"),
                   span_line(a->expr->span), span_column(a->expr->span), span_line(b->expr->span),
                   span_column(b->expr->span));
    Distances pair = {0};

    for (int i = 0; i < MIN(a->depth, b->depth) && a->loops[i] == b->loops[i]; i++) {
        int64_t gap = b->indices[i] - a->indices[i];

        pair.distances[pair.depth++] = gap % a->steps[i] == 0 ? gap / a->steps[i] : VARIOUS;
        key[length++] = gap == 0 ? '=' : (gap > 0) == (a->steps[i] > 0) ? '<' : '>';
    }
    key[length] = '\0';

    Distances *known = g_hash_table_lookup(found, key);

    if (!known)
        g_hash_table_insert(found, arena_printf(arena, "%s", key),
                            arena_copy(arena, &pair, sizeof pair));
    for (int i = 0; known && i < pair.depth; i++)
        if (known->distances[i] != pair.distances[i])
            known->distances[i] = VARIOUS;
}

/* Returns whether some trip of the outermost loop reads an element of W that it has not written. */
static bool enumerate(const Machine *machine, GHashTable *found)
{
    GHashTableIter places;
    void *place = NULL, *history = NULL;
    bool exposed = false;

    for (g_hash_table_iter_init(&places, machine->history);
         g_hash_table_iter_next(&places, &place, &history);) {
        const GArray *events = history;

        for (guint j = 0; j < events->len; j++) {
            const Event *b = &g_array_index(events, Event, j);
            bool covered = b->write || *(const char *)place != 'W';

            for (guint i = 0; i < j; i++) {
                const Event *a = &g_array_index(events, Event, i);

                covered |= a->write && a->indices[0] == b->indices[0];
                if (a->write || b->write || a->execution != b->execution)
                    note_pair(machine->arena, found, a, b);
            }
            exposed |= !covered;
        }
    }
    return exposed;
}

/* Enters a reported dependence once for each direction vector that it stands for. */
static void expand(Arena *arena, GHashTable *reported, const json_t *dep, const char *key,
                   Distances distances)
{
    const json_t *direction = json_array_get(json_object_get(dep, "direction"), distances.depth);
    const json_t *distance = json_array_get(json_object_get(dep, "distance"), distances.depth);

    if (!direction) {
        expect(g_hash_table_insert(reported, (void *)key,
                                   arena_copy(arena, &distances, sizeof distances)) ||
                   !distances.exact,
               "%s is reported twice", key);
        return;
    }

    const char *signs = json_string_value(direction);

    distances.starred[distances.depth] = *signs == '*';
    distances.distances[distances.depth++] =
        json_is_null(distance) ? VARIOUS : json_integer_value(distance);
    for (const char *sign = *signs == '*' ? "<=>" : signs; *sign; sign++)
        expand(arena, reported, dep, arena_printf(arena, "%s%c", key, *sign), distances);
}

static GHashTable *reported_for(Arena *arena, const Plan *plan)
{
    GString *text = arena_string(arena);
    GHashTable *reported = arena_text_map(arena);
    size_t index = 0;
    json_t *dep = NULL;

    report_json(text, units_json(arena, plan, &(Selection){0}));

    json_t *report = json_loads(text->str, 0, NULL);

    json_array_foreach(
        json_object_get(json_array_get(json_object_get(report, "units"), 0), "dependences"), index,
        dep)
    {
        const char *kind = NULL;
        int places[4], exact = 0;

        json_unpack(dep, "{s:s, s:b, s:{s:i, s:i}, s:{s:i, s:i}}", "kind", &kind, "exact", &exact,
                    "source", "line", &places[0], "column", &places[1], "sink", "line", &places[2],
                    "column", &places[3]);
        expand(arena, reported, dep,
               arena_printf(arena, "%s %d:%d %d:%d ", kind, places[0], places[1], places[2],
                            places[3]),
               (Distances){.exact = exact});
    }
    json_decref(report);
    return reported;
}

typedef struct {
    int dependences, assumed, private_arrays;
} Tally;

static bool agrees(const Distances *found, const Distances *reported, Mode mode)
{
    for (int i = 0; reported && i < found->depth; i++)
        if (reported->distances[i] != found->distances[i] &&
            (reported->distances[i] != VARIOUS ||
             (mode == AFFINE && reported->exact && !reported->starred[i])))
            return false;
    return reported;
}

static bool compare(GHashTable *found, GHashTable *reported, Mode mode, const char *text,
                    Tally *tally)
{
    GHashTableIter entries;
    void *key = NULL, *entry = NULL;

    for (g_hash_table_iter_init(&entries, found); g_hash_table_iter_next(&entries, &key, &entry);)
        if (!expect(agrees(entry, g_hash_table_lookup(reported, key), mode),
                    "%s is missing, or has the wrong distance, in\n%s", (const char *)key, text))
            return false;
    for (g_hash_table_iter_init(&entries, reported);
         g_hash_table_iter_next(&entries, &key, &entry);) {
        bool exact = ((const Distances *)entry)->exact;

        tally->dependences++;
        tally->assumed += !exact;
        if (!expect(mode == WILD || !exact || g_hash_table_contains(found, key),
                    "%s never happens in\n%s", (const char *)key, text))
            return false;
    }
    return true;
}

static bool check_nest(const Test *outer, GRand *random, Mode mode, Tally *tally)
{
    g_autoptr(Arena) arena = arena_new();
    Test test = {arena, outer->project, NULL};
    Writer writer = {arena, random, mode, arena_string(arena)};
    GHashTable *found = arena_text_map(arena);
    bool exposed = false;

    g_string_append(
        writer.text,
        "SUBROUTINE S(A, B, W, IP, LD, N, M, K, L)\nDIMENSION A(*), B(-LD:LD, *), W(*), IP(*)\n");
    write_loop(&writer, 0, 0);
    g_string_append(writer.text, "END\n");

    const Program *program = parse_text(&test, "nest.f90", writer.text->str);
    const Plan *plan = plan_program(arena, program, &(PlanOptions){.target = target_named("none")});
    const Region *region = region_of_first_loop(arena, plan->facts, program->units->pdata[0]);

    for (int run = 0; run < (mode == WILD ? 3 : 1); run++) {
        Machine machine = {arena, arena_text_map(arena), arena_text_map(arena), .events = 0};

        store(&machine, "N", between(&writer, -1, 3));
        store(&machine, "M", (int[]){1, 2, -1}[run]);
        run_block(&machine, region->body);
        if (machine.events >= MOST_EVENTS && mode == AFFINE)
            return true;
        exposed |= enumerate(&machine, found);
    }

    bool is_private =
        array_is_private(region, region->body.items[0], symbol_named(region->unit, "W"));

    tally->private_arrays += is_private && strstr(writer.text->str, "+ W(");
    return expect(!is_private || !exposed, "W is not private in\n%s", writer.text->str) &&
           compare(found, reported_for(arena, plan), mode, writer.text->str, tally);
}

/* NESTS in the environment asks for a longer run. */
static Tally check_nests(const Test *test, Mode mode, int count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(mode);
    const char *asked = g_getenv("NESTS");
    Tally tally = {0};

    for (int64_t i = asked ? g_ascii_strtoll(asked, NULL, 10) : count; i > 0; i--)
        if (!check_nest(test, random, mode, &tally))
            break;
    return tally;
}

TEST(affine_nests_have_just_the_dependences_that_happen)
{
    Tally tally = check_nests(test, AFFINE, 800);

    CU_ASSERT(tally.dependences > 5000);
    expect(tally.assumed * 100 < tally.dependences, "%d of %d are only assumed", tally.assumed,
           tally.dependences);
    CU_ASSERT(tally.private_arrays > 5);
}

TEST(wild_nests_have_no_dependence_that_is_not_reported)
{
    CU_ASSERT(check_nests(test, WILD, 100).dependences > 2000);
}
