/* Nests statements into blocks. A construct is opened before its expressions are resolved, so that
 * an error in them does not leave its END without a match. */
#include "frontend/semantics/construct.h"

#include "frontend/semantics/array/block.h"
#include "frontend/semantics/array/concurrent.h"
#include "frontend/semantics/array/execute.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/label.h"
#include "frontend/semantics/layer.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/reference.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

/* Every later stage recurses on blocks. Each ELSE IF is one deeper. */
enum { DEEPEST_BLOCK = 2000 };

/* ---- The stack ---- */

static void deepen(Body *body, Construct *construct)
{
    if (++construct->depth == DEEPEST_BLOCK + 1)
        diagnose_error(body->scope->diagnostics, body->statement->span,
                       "blocks and ELSE IFs nest more than %d deep here", DEEPEST_BLOCK);
}

static Construct *push(Body *body, StmtKind kind)
{
    Construct *construct = NEW(body->scope->scratch, Construct);

    construct->stmt = body_emit(body, kind);
    construct->parent = body->construct;
    construct->opener = body->statement;
    construct->block = stmt_block(construct->stmt, 0);
    construct->depth = body->construct->depth;
    construct->first = body->position;
    deepen(body, construct);
    return body->construct = construct;
}

static void pop(Body *body)
{
    Construct *construct = body->construct;

    if (construct->concurrent)
        concurrent_close(body->scope, construct->concurrent);
    else if (construct->stmt->kind == STMT_DO && construct->stmt->loop.variable)
        name_of(construct->stmt->loop.variable)->counting = false;
    else if (construct->stmt->kind == STMT_CONTINUE)
        layer_close(body->scope);
    construct->last = body->position;
    body->construct = construct->parent;
    body->block = body->construct->block;
}

static void pop_unclosed(Body *body)
{
    const Construct *open = body->construct;
    const Statement *opener = open->opener;

    if (open->terminal)
        diagnose_error(body->scope->diagnostics, opener->span,
                       "this DO has no statement labelled %d to end it", open->terminal);
    else
        diagnose_error(body->scope->diagnostics, opener->span, "this %s has no END %s",
                       opener->keyword,
                       opener->kind == STATEMENT_SELECT ? "SELECT" : opener->keyword);
    pop(body);
}

void close_all_constructs(Body *body)
{
    while (body->construct->opener)
        pop_unclosed(body);
}

/* The construct that the statement divides or closes. Any within it were left open by mistake. */
static Construct *innermost(Body *body, StatementKind kind, const char *keyword)
{
    const Statement *statement = body->statement;
    Construct *construct = body->construct;

    while (construct->opener && construct->opener->kind != kind)
        construct = construct->parent;
    if (!construct->opener && body->lost_track)
        abandon(body->scope);
    if (!construct->opener)
        fail(body->scope, statement->span, "this %s belongs to no %s", statement->keyword, keyword);
    while (body->construct != construct)
        pop_unclosed(body);
    if (statement->name && g_strcmp0(statement->name->text, construct->opener->construct) != 0)
        diagnose_error(body->scope->diagnostics, statement->name->span,
                       "%s is not the name of the %s on line %d", statement->name->text, keyword,
                       span_line(construct->opener->span));
    return construct;
}

/* A branch to END IF or END SELECT goes to what follows the construct. */
static const Stmt *close_construct(Body *body, StatementKind kind, const char *keyword)
{
    const Construct *closed = innermost(body, kind, keyword);

    pop(body);
    label_move_out(body);
    if (body->labelled)
        body_emit(body, STMT_CONTINUE);
    if (closed->exit_label)
        body_emit(body, STMT_CONTINUE)->label = closed->exit_label;
    return closed->stmt;
}

/* The one expression in a statement's parentheses. */
static const Syntax *only_head(Body *body)
{
    const Statement *statement = body->statement;

    if (statement->broken)
        abandon(body->scope);
    if (statement->head->next)
        fail(body->scope, statement->head->next->span, "%s takes one expression",
             statement->keyword);
    return statement->head;
}

const Expr *resolve_condition(Body *body)
{
    Scope *scope = body->scope;

    return settled(scope, resolve_typed(scope, only_head(body), TYPE_LOGICAL, "a condition"));
}

/* ---- IF ---- */

static void read_if(Body *body)
{
    Stmt *stmt = push(body, STMT_IF)->stmt;

    stmt->branch.condition = resolve_condition(body);
}

static Construct *read_else(Body *body)
{
    Construct *construct = innermost(body, STATEMENT_IF_THEN, "IF ... THEN");

    if (construct->has_else)
        fail(body->scope, body->statement->span, "this IF has had its ELSE already");
    construct->has_else = body->statement->kind == STATEMENT_ELSE;
    body->block = construct->block = &construct->stmt->branch.otherwise;
    return construct;
}

static void read_else_if(Body *body)
{
    Construct *construct = read_else(body);

    construct->stmt = body_emit(body, STMT_IF);
    construct->block = &construct->stmt->branch.then;
    deepen(body, construct);
    construct->stmt->branch.condition = resolve_condition(body);
}

/* ---- SELECT CASE ---- */

static void read_select(Body *body)
{
    Stmt *stmt = push(body, STMT_SELECT)->stmt;
    const Expr *selector = resolve(body->scope, only_head(body));

    if (selector->type.base == TYPE_REAL || selector->type.base == TYPE_COMPLEX)
        fail(body->scope, selector->span, "SELECT CASE takes INTEGER, LOGICAL or CHARACTER");
    stmt->select.selector = settled(body->scope, selector);
}

static const Expr *case_value(Scope *scope, const Syntax *syntax, Type type)
{
    if (!syntax)
        return NULL;
    Folding outer = folding_open(scope);

    resolve_typed(scope, syntax, type.base, "this CASE value");
    folding_close(scope, &outer);
    return constant_as(scope, syntax, type, "a CASE value");
}

/* Both are literals, or NULL for an open end. */
static int compare_ends(Scope *scope, const Expr *a, const Expr *b)
{
    Constant left, right;

    if (!a || !b || !evaluate_constant(scope, a, &left) || !evaluate_constant(scope, b, &right))
        return !b - !a;
    return compare_constants(&left, &right);
}

typedef struct {
    const Expr *low, *high;
} Range;

static int by_low_end(const void *a, const void *b, void *scope)
{
    return compare_ends(scope, ((const Range *)a)->low, ((const Range *)b)->low);
}

static void check_overlaps(Scope *scope, const Stmt *select)
{
    GArray *all = arena_array(scope->scratch, sizeof(Range));

    for (int i = 0; i < select->select.count; i++) {
        const GPtrArray *ends = select->select.cases[i].ranges;

        for (guint k = 0; ends && k < ends->len; k += 2) {
            Range range = {ends->pdata[k], ends->pdata[k + 1]};

            if (!range.high || compare_ends(scope, range.low, range.high) <= 0)
                g_array_append_val(all, range);
        }
    }
    g_array_sort_with_data(all, by_low_end, scope);
    for (guint i = 1; i < all->len; i++) {
        Range before = g_array_index(all, Range, i - 1), range = g_array_index(all, Range, i);

        if (!before.high || compare_ends(scope, range.low, before.high) <= 0)
            fail(scope, (range.low ? range.low : range.high)->span,
                 "another CASE also covers this value");
    }
}

static void read_case(Body *body)
{
    Scope *scope = body->scope;
    const Statement *statement = body->statement;
    Construct *construct = innermost(body, STATEMENT_SELECT, "SELECT CASE");
    Stmt *select = construct->stmt;

    if (select->select.count == construct->case_room) {
        Case *cases =
            NEW_ARRAY(scope->arena, Case, construct->case_room = 2 * construct->case_room + 4);

        for (int i = 0; i < select->select.count; i++)
            cases[i] = select->select.cases[i];
        select->select.cases = cases;
    }
    Case *added = &select->select.cases[select->select.count++];

    construct->block = &added->body;
    if (statement->kind == STATEMENT_CASE_DEFAULT) {
        if (construct->has_else)
            fail(scope, statement->span, "this SELECT CASE has had its DEFAULT already");
        construct->has_else = true;
        return;
    }
    if (statement->broken || !select->select.selector)
        return;
    added->ranges = arena_list(scope->arena);
    for (const Syntax *item = statement->head; item; item = item->next) {
        Type type = select->select.selector->type;
        bool is_range = item->kind == SYNTAX_RANGE;
        const Expr *low = case_value(scope, is_range ? item->first : item, type);
        const Expr *high = is_range ? case_value(scope, item->second, type) : low;

        if (is_range && (item->third || (!low && !high) || type.base == TYPE_LOGICAL))
            fail(scope, item->span, "this is not a range of values");
        g_ptr_array_add(added->ranges, (void *)low);
        g_ptr_array_add(added->ranges, (void *)high);
    }
}

/* ---- DO ---- */

Name *resolve_loop_control(Scope *scope, const Syntax *variable, const Syntax *const bounds[3],
                           const Expr *control[3])
{
    const Expr *counter = resolve_name(scope, variable);
    Type type = counter->type;
    Constant step;

    require_writable(scope, counter);
    if (is_whole_array(counter) || (type.base != TYPE_INTEGER && type.base != TYPE_REAL))
        fail(scope, variable->span, "the variable of a DO must be an INTEGER or REAL scalar");
    for (int i = 0; i < 3; i++)
        control[i] = bounds[i]
                         ? resolve_as(scope, bounds[i], type)
                         : converted(scope, expr_integer(scope->arena, INTEGER_TYPE, 1), type);
    if (bounds[2] && evaluate_constant(scope, control[2], &step) && step.integer == 0 &&
        step.number == 0)
        fail(scope, bounds[2]->span, "the step of a loop cannot be zero");
    return name_of(counter->symbol);
}

/* What the condition hoists must run before each trip, so the test moves into the loop. */
static void read_while(Body *body, Stmt *loop)
{
    Scope *scope = body->scope;
    Frame outer = frame_open(scope);
    const Expr *condition = resolve_condition(body);
    Frame frame = frame_close(scope, outer);

    if (frame_is_empty(frame)) {
        loop->repeat.condition = condition;
        return;
    }
    Block leave = block_of(scope->arena, stmt_new(scope->arena, STMT_EXIT, NULL));

    loop->repeat.body = frame_around(
        scope, frame, block_under(scope, expr_unary(scope->arena, OP_NOT, condition), leave));
}

static void read_do(Body *body)
{
    const Statement *statement = body->statement;
    Construct *construct =
        push(body, statement->name || statement->concurrent ? STMT_DO : STMT_WHILE);
    Stmt *stmt = construct->stmt;

    if (statement->terminal)
        construct->terminal = label_number(body->scope, statement->terminal);
    if (statement->broken)
        return;
    if (statement->concurrent) {
        construct->concurrent = concurrent_open(body->scope, statement, stmt, &construct->block);
        return;
    }
    if (!statement->name) {
        if (statement->head)
            read_while(body, stmt);
        return;
    }
    const Syntax *first = statement->items;
    const Expr *control[3];
    Name *variable =
        resolve_loop_control(body->scope, statement->name,
                             (const Syntax *[]){first, first->next, first->next->next}, control);

    for (int i = 0; i < 3 && body->scope->released.count > 0; i++)
        control[i] = hoisted_value(body->scope, "BOUND", control[i]);
    control[0] = settled(body->scope, control[0]);
    variable->counting = true;
    stmt->loop = (Loop){&variable->symbol, control[0], control[1], control[2],
                        .independent = statement->independent};
}

static void read_end_do(Body *body)
{
    const Statement *statement = body->statement;
    int terminal = innermost(body, STATEMENT_DO, "DO")->terminal;

    if (body->labelled)
        body_emit(body, STMT_CONTINUE);
    pop(body);
    if (terminal && terminal != statement->label)
        fail(body->scope, statement->span, "this END DO needs the label %d that its DO names",
             terminal);
}

void close_labelled_loops(Body *body)
{
    const Construct *outermost = NULL;
    int label = body->statement->label;

    for (const Construct *open = body->construct;
         label && open->opener && open->depth <= DEEPEST_BLOCK; open = open->parent)
        if (open->terminal == label && open->opener != body->statement)
            outermost = open;
    while (outermost && body->construct->opener && body->construct != outermost->parent) {
        if (body->construct->terminal == label)
            pop(body);
        else
            pop_unclosed(body);
    }
}

static void leave_construct(Body *body, Construct *construct)
{
    Stmt *jump = body_emit(body, STMT_GOTO);

    if (!construct->exit_label)
        construct->exit_label = label_unused(body);
    jump->jump.labels = arena_copy(body->scope->arena, &construct->exit_label, sizeof(int));
    jump->jump.count = 1;
}

void read_loop_jump(Body *body, const Statement *statement)
{
    const char *name = statement->name ? statement->name->text : NULL;
    int depth = 0;

    for (Construct *open = body->construct; open->opener; open = open->parent) {
        bool is_loop = open->opener->kind == STATEMENT_DO;

        bool passes = name ? g_strcmp0(name, open->opener->construct) != 0 : !is_loop;

        if (open->opener->concurrent && (passes || statement->kind == STATEMENT_EXIT))
            fail(body->scope, statement->span, "%s cannot leave a DO CONCURRENT loop",
                 statement->keyword);
        if (passes) {
            depth += is_loop;
            continue;
        }
        if (!is_loop && statement->kind == STATEMENT_CYCLE)
            break;
        if (!is_loop) {
            leave_construct(body, open);
            return;
        }
        open->cycled |= statement->kind == STATEMENT_CYCLE;
        body_emit(body, statement->kind == STATEMENT_EXIT ? STMT_EXIT : STMT_CYCLE)->depth = depth;
        return;
    }
    fail(body->scope, statement->span, "this %s is not within a DO loop%s%s", statement->keyword,
         name ? " named " : "", name ? name : "");
}

/* ---- BLOCK and ASSOCIATE, whose statements go into the block around them ---- */

static void read_layer(Body *body)
{
    const Statement *statement = body->statement;

    push(body, STMT_CONTINUE)->block = body->block;
    layer_open(body->scope);
    if (statement->broken)
        return;
    body_add_all(body, statement->kind == STATEMENT_BLOCK
                           ? resolve_block(body->scope, statement)
                           : resolve_associate(body->scope, statement));
}

static void read_end_block(Body *body)
{
    innermost(body, STATEMENT_BLOCK, "BLOCK");
    Block release = layer_release(body->scope);

    close_construct(body, STATEMENT_BLOCK, "BLOCK");
    body_add_all(body, release);
}

void read_construct_statement(Body *body)
{
    switch (body->statement->kind) {
    case STATEMENT_IF_THEN:
        read_if(body);
        break;
    case STATEMENT_ELSE_IF:
        read_else_if(body);
        break;
    case STATEMENT_ELSE:
        read_else(body);
        break;
    case STATEMENT_END_IF:
        close_construct(body, STATEMENT_IF_THEN, "IF ... THEN");
        break;
    case STATEMENT_SELECT:
        read_select(body);
        break;
    case STATEMENT_CASE:
    case STATEMENT_CASE_DEFAULT:
        read_case(body);
        break;
    case STATEMENT_END_SELECT:
        check_overlaps(body->scope, close_construct(body, STATEMENT_SELECT, "SELECT CASE"));
        break;
    case STATEMENT_DO:
        read_do(body);
        break;
    case STATEMENT_BLOCK:
    case STATEMENT_ASSOCIATE:
        read_layer(body);
        break;
    case STATEMENT_END_BLOCK:
        read_end_block(body);
        break;
    case STATEMENT_END_ASSOCIATE:
        close_construct(body, STATEMENT_ASSOCIATE, "ASSOCIATE");
        break;
    default:
        read_end_do(body);
        break;
    }
}
