/* What is inferred of a fragment's variables. */
#include "frontend/print.h"
#include "tests/frontend/cases.h"

/* As in `SHIFTS N Y(0:N)`. */
static const char *heading(const Test *test, const Unit *unit)
{
    const GPtrArray *dummies = ((const Entry *)unit->entries->pdata[0])->dummies;
    const char *text = unit->name;

    for (guint i = 0; i < dummies->len; i++) {
        const Symbol *dummy = dummies->pdata[i];

        text = arena_printf(test->arena, "%s %s", text, dummy->name);
        for (int k = 0; k < dummy->rank; k++)
            text = arena_printf(test->arena, "%s%s%s:%s%s", text, k == 0 ? "(" : ",",
                                fortran_expr(test->arena, dummy->dimensions[k].lower),
                                fortran_expr(test->arena, dummy->dimensions[k].upper),
                                k + 1 == dummy->rank ? ")" : "");
    }
    return text;
}

TEST(arguments_and_bounds)
{
    static const char *const cases[][3] = {
        {"a/shifts.loop", "DO 10 I = 1, N\nY(I) = Y(I-1)*V(I+3);\n10 CONTINUE",
         "SHIFTS N Y(0:N) V(1:N + 3)"},
        {"-", "DO I = N, 2, -1; DO J = 1, I; G(I, 2*J-3) = S; ENDDO; ENDDO",
         "FRAGMENT N G(1:N,-1:2*N - 3) S"},
        {"x.loop", "DO I = 1, N; X(I) = X(I+K); ENDDO",
         "X_LOOP N X(MIN(1, K + 1):MAX(N, N + K)) K"},
        {"my-1.loop", "DO I = 1, N; A(INDEX(I)) = SQRT(GAMMA(I)) + ABS(I); ENDDO",
         "MY_1 N A(1:NA) INDEX(1:N) GAMMA(1:N) NA"},
        {"t.loop", "DO S = 1, P; K = K + 2; A(S, K) = SUM(S); ENDDO",
         "T P K A(1:P,1:NA2) SUM(1:P) NA2"},
        {"t.loop", "REAL A(0:M); EXTERNAL F; DO I = 1, N; A(I) = F(B(I)); ENDDO; END",
         "T A(0:M) M N B(1:N)"},
        {"t.loop", "X = V; DO L = 1, LOG2(N); X = X + SHIFTR(X, 2**(L-1)); ENDDO",
         "T X(1:N) V(1:N) N"},
        {"t.loop", "DO I = 1, N\nS1: A(I) = 0\nEND DO", "T N A(1:N)"},
        {"-", "SUBROUTINE WHOLE(A); REAL A(2); END", "WHOLE A(1:2)"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_text(cases[i][1],
                    heading(test, parse_text(test, cases[i][0], cases[i][1])->units->pdata[0]),
                    cases[i][2]);
}
