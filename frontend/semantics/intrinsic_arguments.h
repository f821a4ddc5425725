/* Matching the arguments of an intrinsic with its parameters. */
#pragma once

#include "frontend/semantics/array/sweep.h"
#include "frontend/semantics/intrinsic_table.h"

/* One entry of IntrinsicForm's `parameters`, and what the call gives for it. */
typedef struct {
    const char *keyword; /* up to its colon */
    const char *types;   /* its letters and marks, up to a blank or the end */
    const Syntax *syntax;
    const Expr *value; /* NULL if absent */
    Sweep shape;       /* if it has a sweep of its own, and is not a whole array */
    Frame frame;       /* what it has hoisted, if that is kept aside */
} Argument;

typedef struct {
    const IntrinsicForm *form;
    Span span;
    Argument *arguments; /* without KIND */
    int count;
    const Syntax *kind;
} IntrinsicCall;

/* The parameters alone, with room for `given` arguments. */
IntrinsicCall intrinsic_call_new(Scope *scope, const IntrinsicForm *form, int given, Span span);

/* Resolves and checks the arguments. */
IntrinsicCall match_arguments(Scope *scope, const IntrinsicForm *form, const Syntax *arguments,
                              Span span);

/* NULL if the intrinsic has no such parameter. */
Argument *argument_named(const IntrinsicCall *call, const char *keyword);
const char *argument_keyword(Scope *scope, const Argument *argument);

Type intrinsic_result_type(Scope *scope, const IntrinsicCall *call);

/* The intrinsic, on the arguments that are present. */
const Expr *intrinsic_node(Scope *scope, const IntrinsicCall *call, Type type);

bool argument_has(const Argument *argument, char letter);

/* How many elements it must have; 0 if it need not be an array. */
int argument_elements(const Argument *argument);

/* The type that one of the table's letters stands for. */
Type type_of_letter(Scope *scope, char letter, Span span);
