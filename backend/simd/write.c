/* The vector IR as C. A value with one use is written within it, if no statement comes between
 * and the line stays short; any other gets a name. */
#include "backend/simd/node.h"

#include <string.h>

enum { LONGEST_INLINE = 44 };

static bool is_statement(const Vec *node)
{
    return node->kind >= NODE_VARIABLE;
}

static void count_uses(const GPtrArray *nodes)
{
    for (guint i = nodes->len; i > 0; i--) {
        const Vec *node = nodes->pdata[i - 1];

        for (int j = 0; j < node->count && (node->uses > 0 || is_statement(node)); j++) {
            Vec *operand = node->operands[j];

            if (node->kind == NODE_SHUFFLE && j == 1 && operand->zero)
                continue; /* a shuffle has zeros of its own */
            operand->used_in = operand->uses++ == 0 ? node->epoch : operand->used_in;
            /* A shuffle may repeat its operands, and a loop should not seem to redo a splat. */
            operand->must_name |=
                (node->kind == NODE_SHUFFLE && operand->kind != NODE_READ) ||
                (operand->invariant && !node->invariant && node->kind != NODE_VARIABLE);
        }
    }
}

static const char *filled(Arena *arena, const Vec *node)
{
    GString *text = arena_string(arena);

    for (const char *at = node->text; *at; at++) {
        if (at[0] == '$' && node->count > 0 && (at[1] == '1' || at[1] == '2'))
            g_string_append(text, node->operands[*++at - '1']->code);
        else
            g_string_append_c(text, *at);
    }
    return text->str;
}

static const char *spelled(const VecProgram *program, const Vec *node)
{
    const char *operands[MOST_OPERANDS] = {0};
    bool with_zeros = node->count > 1 && node->operands[1]->zero;

    for (int i = 0; i < node->count; i++)
        operands[i] = node->operands[i]->code;
    if (node->kind == NODE_OP)
        return spell(program->writer, program->shape, node->op, node->on, operands);
    if (node->kind == NODE_SHUFFLE)
        return spell_shuffle(program->writer, program->shape, node->type, node->lanes, operands[0],
                             with_zeros ? NULL : operands[1], with_zeros);
    if (node->kind == NODE_MATH)
        return spell_math(program->writer, program->shape, node->type, node->text, node->count,
                          operands);
    return node->kind == NODE_READ ? operands[0] : filled(program->arena, node);
}

static const char *declare(const VecProgram *program, const Vec *node, const char *qualifier,
                           const char *value)
{
    const char *hint = node->hint                ? node->hint
                       : node->type == LANE_MASK ? "mask"
                       : node->invariant         ? "constant"
                                                 : "v";
    const char *name = c_fresh_name(program->writer, hint);

    c_line(program->writer, "%s%s %s = %s;", qualifier, shape_c_type(program->shape, node->type),
           name, value);
    return name;
}

static void write_value(const VecProgram *program, Vec *node)
{
    if (node->uses == 0)
        return;
    node->code = spelled(program, node);

    bool is_simple = node->kind == NODE_READ || (node->uses == 1 && node->used_in == node->epoch &&
                                                 strlen(node->code) <= LONGEST_INLINE);

    if (node->type != LANE_TYPES && (node->must_name || !is_simple))
        node->code = declare(program, node, "const ", node->code);
}

/* A second line is the body of the first. */
static void write_statement(const VecProgram *program, const char *text)
{
    const char *body = strchr(text, '\n');

    c_line(program->writer, "%.*s", (int)(body ? body - text : (long)strlen(text)), text);
    if (body)
        c_line(program->writer, "    %s", body + 1);
}

static void write_node(const VecProgram *program, Vec *node)
{
    switch (node->kind) {
    case NODE_TEXT:
    case NODE_SCALAR:
    case NODE_OP:
    case NODE_SHUFFLE:
    case NODE_MATH:
    case NODE_READ:
        write_value(program, node);
        break;
    case NODE_VARIABLE:
        node->code = declare(program, node, "", node->operands[0]->code);
        break;
    case NODE_ASSIGN:
        c_line(program->writer, "%s = %s;", node->operands[0]->code, node->operands[1]->code);
        break;
    case NODE_STATEMENT:
        write_statement(program, filled(program->arena, node));
        break;
    case NODE_OPEN:
        c_open(program->writer, "%s", filled(program->arena, node));
        break;
    case NODE_REOPEN:
        c_reopen(program->writer, "%s", node->text);
        break;
    case NODE_CLOSE:
        c_close(program->writer);
        break;
    case NODE_HOIST:
        for (guint i = 0; i < program->invariants->len; i++)
            write_value(program, program->invariants->pdata[i]);
        break;
    }
}

void vec_program_write(VecProgram *program)
{
    count_uses(program->nodes);
    count_uses(program->invariants);
    for (guint i = 0; i < program->nodes->len; i++)
        write_node(program, program->nodes->pdata[i]);
}
