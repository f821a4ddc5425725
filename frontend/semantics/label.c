/* Connects branches with their labels. Later stages may assume that a DO loop is entered only at
 * its top, so one that a branch enters (FORTRAN 66's extended range) becomes a DO WHILE. */
#include "frontend/semantics/label.h"

#include "frontend/semantics/expression.h"
#include "frontend/walk.h"

typedef struct {
    const Statement *statement;
    Stmt *stmt;
    Construct *construct;
    bool listed; /* among the unit's formats */
} Label;

typedef struct {
    int *label;
    Span span;
    int position;
} Branch;

struct Labels {
    GHashTable *defined; /* from number to Label */
    GArray *branches;
    GArray *assigned_gotos; /* of Branch, each with its statement in `jumps` */
    GPtrArray *jumps;
    GPtrArray *formats;     /* of EXPR_LABEL */
    GPtrArray *assignments; /* of STMT_ASSIGN_LABEL */
    GHashTable *entered;    /* from each STMT_DO that a branch enters to its Construct */
    int next_free;
};

Labels *labels_new(Arena *scratch)
{
    Labels *labels = NEW(scratch, Labels);

    *labels = (Labels){
        .defined = arena_map(scratch),
        .branches = arena_array(scratch, sizeof(Branch)),
        .assigned_gotos = arena_array(scratch, sizeof(Branch)),
        .jumps = arena_list(scratch),
        .formats = arena_list(scratch),
        .assignments = arena_list(scratch),
        .entered = arena_map(scratch),
        .next_free = LARGEST_LABEL,
    };
    return labels;
}

static Label *find(const Body *body, int number)
{
    return g_hash_table_lookup(body->labels->defined, GINT_TO_POINTER(number));
}

void label_define(Body *body)
{
    const Statement *statement = body->statement;

    if (!statement->label)
        return;
    Label *label = find(body, statement->label);

    if (label) {
        diagnose_error(body->scope->diagnostics, statement->label_span,
                       "label %d is already on line %d", statement->label,
                       span_line(label->statement->label_span));
        return;
    }
    label = NEW(body->scope->scratch, Label);
    *label = (Label){statement, NULL, body->construct, false};
    g_hash_table_insert(body->labels->defined, GINT_TO_POINTER(statement->label), label);
    body->labelled = &label->stmt;
}

void label_move_out(Body *body)
{
    if (body->labelled)
        find(body, body->statement->label)->construct = body->construct;
}

void label_branch(Body *body, int *label, Span span)
{
    Branch branch = {.span = span, .position = body->position};

    branch.label = label;
    g_array_append_val(body->labels->branches, branch);
}

void label_use_format(Body *body, const Expr *label)
{
    g_ptr_array_add(body->labels->formats, (void *)label);
}

void label_assign(Body *body, const Stmt *assign)
{
    g_ptr_array_add(body->labels->assignments, (void *)assign);
}

void label_assigned_goto(Body *body, Stmt *jump)
{
    Branch branch = {NULL, jump->span, body->position};

    g_array_append_val(body->labels->assigned_gotos, branch);
    g_ptr_array_add(body->labels->jumps, jump);
}

/* ---- Checking ---- */

static Label *require(Body *body, int number, Span span)
{
    Label *label = find(body, number);

    if (!label)
        diagnose_error(body->scope->diagnostics, span, "label %d is not defined in this unit",
                       number);
    return label;
}

static bool is_format(const Label *label)
{
    return label->statement->kind == STATEMENT_FORMAT;
}

static void list_format(Body *body, Label *label)
{
    Scope *scope = body->scope;
    const Syntax *text = label->statement->head;

    if (label->listed || !text)
        return;
    Format format = {label->statement->label, arena_strndup(scope->arena, text->text, text->length),
                     text->length};

    label->listed = true;
    g_ptr_array_add(scope->unit->formats, arena_copy(scope->arena, &format, sizeof format));
}

static void check_format(Body *body, const Expr *use)
{
    Label *label = require(body, use->label, use->span);

    if (label && is_format(label))
        list_format(body, label);
    else if (label)
        diagnose_error(body->scope->diagnostics, use->span, "label %d is not on a FORMAT statement",
                       use->label);
}

/* Labels the statement. False if there is none that a branch can go to. */
static bool make_target(Body *body, const Label *label, Span span)
{
    StatementKind kind = label->statement->kind;

    if (label->stmt && kind != STATEMENT_ELSE_IF && kind != STATEMENT_ENTRY) {
        label->stmt->label = label->statement->label;
        return true;
    }
    if (label->stmt || is_format(label) || !scope_has_errors(body->scope))
        diagnose_error(body->scope->diagnostics, span,
                       "label %d is on %s statement, to which nothing can branch",
                       label->statement->label,
                       arena_printf(body->scope->scratch, "the %s", label->statement->keyword));
    return false;
}

static bool encloses(const Construct *construct, int position)
{
    return !construct->opener || (construct->first < position && position <= construct->last);
}

int label_unused(Body *body)
{
    const GPtrArray *statements = body->scope->statements;
    int label = body->labels->next_free--;

    for (guint i = 0; i < statements->len; i++)
        if (((const Statement *)statements->pdata[i])->label == label)
            return label_unused(body);
    return label;
}

/* A label for a CONTINUE at the end of the loop's body. */
static int cycle_label(Body *body, Construct *loop)
{
    if (!loop->cycle_label) {
        Stmt *end = stmt_new(body->scope->arena, STMT_CONTINUE, NULL);

        end->label = loop->cycle_label = label_unused(body);
        block_add(body->scope->arena, loop->block, end);
    }
    return loop->cycle_label;
}

static void connect(Body *body, Branch branch, bool may_redirect)
{
    const Label *label = require(body, *branch.label, branch.span);

    if (!label)
        return;
    Construct *common = label->construct;

    while (!encloses(common, branch.position))
        common = common->parent;

    /* Loops that end on one CONTINUE: from the outer one's own statements, it means CYCLE. */
    if (may_redirect && common != label->construct && common->terminal == *branch.label &&
        label->statement->kind == STATEMENT_CONTINUE && body->labels->next_free > 1) {
        *branch.label = cycle_label(body, common);
    } else if (make_target(body, label, branch.span)) {
        for (Construct *entered = label->construct; entered != common; entered = entered->parent)
            if (entered->stmt->kind == STMT_DO)
                g_hash_table_insert(body->labels->entered, entered->stmt, entered);
    }
}

/* From each ASSIGNed variable to the labels of statements that it is given. */
static GHashTable *check_assignments(Body *body)
{
    Arena *scratch = body->scope->scratch;
    GHashTable *targets = arena_map(scratch);

    for (guint i = 0; i < body->labels->assignments->len; i++) {
        const Stmt *assign = body->labels->assignments->pdata[i];
        const Expr *use = assign->assign.value;
        void *variable = (void *)assign->assign.target->symbol;
        Label *label = require(body, use->label, use->span);

        if (label && is_format(label)) {
            list_format(body, label);
        } else if (label && make_target(body, label, use->span)) {
            if (!g_hash_table_contains(targets, variable))
                g_hash_table_insert(targets, variable, arena_list(scratch));
            list_include(g_hash_table_lookup(targets, variable), GINT_TO_POINTER(use->label));
        }
    }
    return targets;
}

/* As in gfortran, the variable alone decides where it goes: a list of labels changes nothing. */
static void connect_assigned(Body *body, GHashTable *targets, Stmt *jump, Branch branch)
{
    const Symbol *variable = jump->jump.selector->symbol;
    const GPtrArray *numbers = g_hash_table_lookup(targets, variable);

    if (!numbers) {
        diagnose_error(body->scope->diagnostics, branch.span,
                       "no ASSIGN statement gives %s the label of a statement", variable->name);
        return;
    }
    int *labels = NEW_ARRAY(body->scope->arena, int, numbers->len);

    jump->jump.labels = labels;
    jump->jump.count = (int)numbers->len;
    for (guint i = 0; i < numbers->len; i++) {
        labels[i] = GPOINTER_TO_INT(numbers->pdata[i]);
        branch.label = &labels[i];
        connect(body, branch, false);
    }
}

/* ---- Tidying ---- */

/*     DO I = first, last, step          STEP = step
 *         body                 ==>      TRIPS = (last - first + STEP)/STEP
 *     END DO                            I = first
 *                                       DO WHILE (TRIPS > 0)
 *                                           body; I = I + STEP; TRIPS = TRIPS - 1
 *                                       END DO */
static void add_as_while(Scope *scope, Block *block, const Stmt *stmt)
{
    Arena *arena = scope->arena;
    Loop loop = stmt->loop;
    const Expr *variable = expr_name(arena, loop.variable);
    const Expr *trips = expr_name(arena, scope_temporary(scope, "TRIPS", LONG_TYPE));
    const Expr **control[] = {&loop.first, &loop.last, &loop.step};
    Stmt *repeat = stmt_new(arena, STMT_WHILE, NULL);
    int start = block->count;

    for (int i = 0; i < 3; i++) {
        if (i == 2 ? loop.step->kind != EXPR_INTEGER : expr_has(*control[i], EXPR_CALL)) {
            const Symbol *copy = scope_temporary(scope, i == 2 ? "STEP" : "BOUND", variable->type);

            block_add(arena, block, stmt_set(arena, NULL, copy, *control[i]));
            *control[i] = expr_name(arena, copy);
        }
    }
    block_add(arena, block, stmt_assign(arena, NULL, trips, loop_trips(arena, &loop)));
    block_add(arena, block, stmt_assign(arena, NULL, variable, loop.first));
    block_add(arena, block, repeat);
    repeat->repeat.condition = expr_binary(arena, OP_GT, trips, expr_integer(arena, LONG_TYPE, 0));
    repeat->repeat.body = loop.body;
    block_add(arena, &repeat->repeat.body,
              stmt_assign(arena, NULL, variable, expr_binary(arena, OP_ADD, variable, loop.step)));
    block_add(arena, &repeat->repeat.body,
              stmt_assign(arena, NULL, trips, expr_plus(arena, trips, -1)));
    for (int i = start; i < block->count; i++)
        block->items[i]->span = stmt->span;
    block->items[start]->label = stmt->label;
    block->items[start]->comments = stmt->comments;
}

/* Drops the CONTINUEs that hold nothing, and rewrites the loops that a branch enters. */
static void tidy(Body *body, Block *block)
{
    Block old = *block;

    *block = NO_STATEMENTS;
    for (int i = 0; i < old.count; i++) {
        Stmt *stmt = old.items[i];
        const Construct *entered =
            stmt->kind == STMT_DO ? g_hash_table_lookup(body->labels->entered, stmt) : NULL;
        Block *inner;

        for (int k = 0; (inner = stmt_block(stmt, k)); k++)
            tidy(body, inner);
        if (entered && entered->cycled)
            diagnose_error(body->scope->diagnostics, stmt->span,
                           "branches into a DO loop that has a CYCLE statement are not supported");
        else if (entered)
            add_as_while(body->scope, block, stmt);
        else if (stmt->kind != STMT_CONTINUE || stmt->label || stmt->comments)
            block_add(body->scope->arena, block, stmt);
    }
}

void labels_finish(Body *body)
{
    Labels *labels = body->labels;
    GHashTable *targets = check_assignments(body);

    for (guint i = 0; i < labels->formats->len; i++)
        check_format(body, labels->formats->pdata[i]);
    for (guint i = 0; i < labels->branches->len; i++)
        connect(body, g_array_index(labels->branches, Branch, i), true);
    for (guint i = 0; i < labels->jumps->len; i++)
        connect_assigned(body, targets, labels->jumps->pdata[i],
                         g_array_index(labels->assigned_gotos, Branch, i));
    if (!scope_has_errors(body->scope))
        tidy(body, &body->scope->unit->body);
}
