/* Statements as lines of free-form Fortran. */
#include "frontend/branch.h"
#include "frontend/print/text.h"
#include "frontend/walk.h"

/* ---- Statements of one line ---- */

static const char *io_text(Arena *arena, const Stmt *stmt)
{
    static const char *const names[] = {
        [IO_READ] = "READ",           [IO_WRITE] = "WRITE",     [IO_OPEN] = "OPEN",
        [IO_CLOSE] = "CLOSE",         [IO_INQUIRE] = "INQUIRE", [IO_REWIND] = "REWIND",
        [IO_BACKSPACE] = "BACKSPACE", [IO_ENDFILE] = "ENDFILE", [IO_FLUSH] = "FLUSH"};
    const char *specifiers = "";

    for (int i = 0; i < stmt->io.specifier_count; i++) {
        const Expr *value = stmt->io.specifiers[i].value;
        const char *text = !value                      ? "*"
                           : value->kind == EXPR_LABEL ? arena_printf(arena, "%d", value->label)
                                                       : fortran_expr(arena, value);

        specifiers = arena_printf(arena, "%s%s%s=%s", specifiers, i > 0 ? ", " : "",
                                  stmt->io.specifiers[i].keyword, text);
    }
    return arena_printf(arena, "%s (%s)%s%s", names[stmt->io.kind], specifiers,
                        stmt->io.item_count > 0 ? " " : "",
                        fortran_list(arena, stmt->io.items, stmt->io.item_count));
}

static const char *jump_text(Arena *arena, const Stmt *stmt)
{
    const char *labels = "";

    for (int i = 0; i < stmt->jump.count; i++)
        labels = arena_printf(arena, "%s%s%d", labels, i > 0 ? ", " : "", stmt->jump.labels[i]);
    if (stmt->kind == STMT_GOTO)
        return arena_printf(arena, "GO TO %s", labels);

    const char *selector = fortran_expr(arena, stmt->jump.selector);

    if (stmt->kind == STMT_ASSIGNED_GOTO)
        return arena_printf(arena, "GO TO %s", selector);
    return stmt->kind == STMT_COMPUTED_GOTO
               ? arena_printf(arena, "GO TO (%s), %s", labels, selector)
               : arena_printf(arena, "IF (%s) %s", selector, labels);
}

static const char *with_value(Arena *arena, const char *keyword, const Expr *value)
{
    return value ? arena_printf(arena, "%s %s", keyword, fortran_expr(arena, value)) : keyword;
}

static const char *assignment_text(Arena *arena, const Stmt *stmt)
{
    const Expr *value = stmt->assign.value;

    /* The assignment converts by itself. */
    if (value->kind == EXPR_CONVERT)
        value = value->operands[0];
    return arena_printf(arena, "%s = %s", fortran_expr(arena, stmt->assign.target),
                        fortran_expr(arena, value));
}

/* Of the loop so many levels out, which lies outside the text if that is only a part of a unit. */
static const char *loop_name(const Printer *printer, int depth)
{
    int place = (int)printer->loops->len - 1 - depth;

    return place >= 0 ? printer->loops->pdata[place] : "OUTER_LOOP";
}

/* NULL for a statement that has blocks. */
static const char *simple_text(const Printer *printer, const Stmt *stmt)
{
    Arena *arena = printer->arena;

    switch (stmt->kind) {
    case STMT_ASSIGN:
        return assignment_text(arena, stmt);
    case STMT_EXIT:
    case STMT_CYCLE:
        return arena_printf(arena, "%s%s%s", stmt->kind == STMT_EXIT ? "EXIT" : "CYCLE",
                            stmt->depth ? " " : "",
                            stmt->depth ? loop_name(printer, stmt->depth) : "");
    case STMT_GOTO:
    case STMT_COMPUTED_GOTO:
    case STMT_ASSIGNED_GOTO:
    case STMT_ARITHMETIC_IF:
        return jump_text(arena, stmt);
    case STMT_ASSIGN_LABEL:
        return arena_printf(arena, "ASSIGN %d TO %s", stmt->assign.value->label,
                            fortran_expr(arena, stmt->assign.target));
    case STMT_CALL:
        if (stmt->value->kind == EXPR_INTRINSIC && stmt->value->intrinsic >= INTRINSIC_COPY_BYTES)
            return fortran_expr(arena, stmt->value);
        return with_value(arena, "CALL", stmt->value);
    case STMT_RETURN:
        return with_value(arena, "RETURN", stmt->value);
    case STMT_STOP:
        return with_value(arena, "STOP", stmt->value);
    case STMT_ERROR_STOP:
        return with_value(arena, "ERROR STOP", stmt->value);
    case STMT_PAUSE:
        return with_value(arena, "PAUSE", stmt->value);
    case STMT_IO:
        return io_text(arena, stmt);
    case STMT_ENTRY:
        return fortran_heading(arena, "ENTRY", stmt->entry);
    case STMT_CONTINUE:
        return "CONTINUE";
    case STMT_IF:
    case STMT_SELECT:
    case STMT_DO:
    case STMT_WHILE:
    case STMT_HELPER:
    case STMT_OPENMP:
        break;
    }
    return NULL;
}

/* ---- Statements with blocks ---- */

static void print_within(Printer *printer, Block block)
{
    printer->indent += INDENT;
    print_block(printer, block);
    printer->indent -= INDENT;
}

static const Stmt *alone_in(Block block)
{
    return block.count == 1 && !block.items[0]->label && !block.items[0]->comments ? block.items[0]
                                                                                   : NULL;
}

static void print_if(Printer *printer, const Stmt *stmt)
{
    Arena *arena = printer->arena;
    const Stmt *then = stmt->branch.otherwise.count == 0 ? alone_in(stmt->branch.then) : NULL;
    const char *action = then ? simple_text(printer, then) : NULL;

    print_labelled(printer, stmt->label,
                   arena_printf(arena, "IF (%s) %s", fortran_expr(arena, stmt->branch.condition),
                                action ? action : "THEN"));
    if (action)
        return;
    print_within(printer, stmt->branch.then);
    for (const Stmt *next; (next = alone_in(stmt->branch.otherwise)) && next->kind == STMT_IF;) {
        stmt = next;
        print_line(printer, "ELSE IF (%s) THEN", fortran_expr(arena, stmt->branch.condition));
        print_within(printer, stmt->branch.then);
    }
    if (stmt->branch.otherwise.count > 0) {
        print_line(printer, "ELSE");
        print_within(printer, stmt->branch.otherwise);
    }
    print_line(printer, "END IF");
}

static const char *ranges_text(Arena *arena, const GPtrArray *ranges)
{
    const char *text = "";

    for (guint i = 0; i < ranges->len; i += 2) {
        const Expr *low = ranges->pdata[i], *high = ranges->pdata[i + 1];

        text = arena_printf(arena, "%s%s%s", text, i > 0 ? ", " : "",
                            low ? fortran_expr(arena, low) : "");
        if (!expr_equal(low, high))
            text = arena_printf(arena, "%s:%s", text, high ? fortran_expr(arena, high) : "");
    }
    return text;
}

static void print_select(Printer *printer, const Stmt *stmt)
{
    Arena *arena = printer->arena;

    print_labelled(
        printer, stmt->label,
        arena_printf(arena, "SELECT CASE (%s)", fortran_expr(arena, stmt->select.selector)));
    for (int i = 0; i < stmt->select.count; i++) {
        const Case *arm = &stmt->select.cases[i];

        if (arm->ranges)
            print_line(printer, "CASE (%s)", ranges_text(arena, arm->ranges));
        else
            print_line(printer, "CASE DEFAULT");
        print_within(printer, arm->body);
    }
    print_line(printer, "END SELECT");
}

/* Whether an EXIT or CYCLE within an inner loop means the loop `depth` levels out of `block`. */
static bool is_named_from(Block block, int depth)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];
        bool loop = stmt_is_loop(stmt);

        if ((stmt->kind == STMT_EXIT || stmt->kind == STMT_CYCLE) && depth && stmt->depth == depth)
            return true;
        for (int j = 0; stmt_block(stmt, j); j++)
            if (is_named_from(*stmt_block(stmt, j), depth + loop))
                return true;
    }
    return false;
}

static const char *loop_control(Arena *arena, const Stmt *stmt)
{
    if (stmt->kind == STMT_WHILE && !stmt->repeat.condition)
        return "DO";
    if (stmt->kind == STMT_WHILE)
        return arena_printf(arena, "DO WHILE (%s)", fortran_expr(arena, stmt->repeat.condition));

    const Loop *loop = &stmt->loop;

    return arena_printf(arena, "DO %s = %s", loop->variable->name,
                        fortran_list(arena, (const Expr *[]){loop->first, loop->last, loop->step},
                                     expr_is_integer(loop->step, 1) ? 2 : 3));
}

static void print_loop(Printer *printer, const Stmt *stmt)
{
    Arena *arena = printer->arena;
    Block body = *stmt_block(stmt, 0);
    const char *name =
        is_named_from(body, 0) ? arena_printf(arena, "LOOP_%d", ++printer->names) : NULL;

    if (stmt->kind == STMT_DO && stmt->loop.independent)
        print_line(printer, "!GCC$ IVDEP");
    print_labelled(printer, stmt->label,
                   arena_printf(arena, "%s%s%s", name ? name : "", name ? ": " : "",
                                loop_control(arena, stmt)));
    g_ptr_array_add(printer->loops, (void *)name);
    print_within(printer, body);
    g_ptr_array_remove_index(printer->loops, printer->loops->len - 1);
    print_line(printer, "END DO%s%s", name ? " " : "", name ? name : "");
}

static void print_helper(Printer *printer, const Stmt *stmt)
{
    const GPtrArray *locals = stmt->helper->locals;

    print_comments(printer, stmt->helper->comment);
    print_labelled(printer, stmt->label, "BLOCK");
    printer->indent += INDENT;
    for (guint i = 0; i < locals->len; i++)
        print_declaration(printer, locals->pdata[i]);
    print_block(printer, stmt->helper->body);
    printer->indent -= INDENT;
    print_line(printer, "END BLOCK");
}

void print_block(Printer *printer, Block block)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        print_comments(printer, stmt->comments);
        if (stmt->kind == STMT_IF)
            print_if(printer, stmt);
        else if (stmt->kind == STMT_SELECT)
            print_select(printer, stmt);
        else if (stmt_is_loop(stmt))
            print_loop(printer, stmt);
        else if (stmt->kind == STMT_HELPER)
            print_helper(printer, stmt);
        else if (stmt->kind == STMT_OPENMP) /* one thread would do the same */
            print_block(printer, *stmt_block(stmt, 0));
        else if (stmt->kind != STMT_CONTINUE || stmt->label)
            print_labelled(printer, stmt->label, simple_text(printer, stmt));
    }
}

void fortran_print_block(GString *out, Block block, int indent)
{
    g_autoptr(Arena) arena = arena_new();

    print_block(&(Printer){arena, out, indent, arena_list(arena), 0}, block);
}
