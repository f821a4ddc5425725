/* Linear forms. */
#include "analysis/affine.h"
#include "frontend/print.h"
#include "tests/analysis/subject.h"

TEST(forms_and_slopes)
{
    static const struct {
        const char *expr, *simplified, *slope;
    } cases[] = {
        {"(I+1)-1", "I", "1"},
        {"1-I+N", "N - I + 1", "-1"},
        {"2*(I-3)-I-I", "-6", "0"},
        {"K+(I-1)*INC", "K + I*INC - INC", "INC"},
        {"N*I-I*N+MOD(K,2)", "MOD(K, 2)", "0"},
        {"I*I", "I*I", NULL},
        {"I/2+I", "I + I/2", NULL},
        {"NEXT(K)-NEXT(K)", "NEXT(K) - NEXT(K)", "0"},
        {"65536*(65536*I)", "65536*(65536*I)", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Arena *arena = test->arena;
        const Region *region = region_of_text(
            test, arena_printf(arena, "DO I = 1, 9\nL = %s\nEND DO\nEND\n", cases[i].expr));
        const Loop *loop = &region->source->loop;
        const Expr *expr = loop->body.items[0]->assign.value,
                   *slope = affine_slope(arena, expr, loop->variable);

        expect_text(cases[i].expr, fortran_expr(arena, affine_simplify(arena, expr)),
                    cases[i].simplified);
        expect_text(cases[i].expr, slope ? fortran_expr(arena, slope) : "none",
                    cases[i].slope ? cases[i].slope : "none");
    }
}
