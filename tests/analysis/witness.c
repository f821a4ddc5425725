/* Two iterations that show a dependence. */
#include "analysis/witness.h"
#include "tests/analysis/subject.h"

TEST(the_first_edge_of_each_loop_is_shown)
{
    static const char *const cases[][2] = {
        {"DO I = 2, N\n Y(I) = Y(I-1)\nEND DO",
         "iteration I = 2 writes Y(2), and I = 3 then reads it (with N = 3)"},
        {"DO I = 9, 1, -2\n Y(I) = Y(I-4)\nEND DO",
         "iteration I = 5 reads Y(1), and I = 1 then overwrites it"},
        {"DO I = 1, 100\n A(2*I) = A(3*I-20)\nEND DO",
         "iteration I = 22 reads A(46), and I = 23 then overwrites it"},
        {"DO I = 1, N\n IF (I > 5) A(I+3) = A(I)\nEND DO",
         "iteration I = 6 writes A(9), and I = 9 then reads it (with N = 9)"},
        {"DO I = 1, 5\n DO J = I, 5\n A(I,J) = A(I-1,J+1)\nEND DO\nEND DO",
         "iteration (I = 1, J = 3) writes A(1,3), and (I = 2, J = 2) then reads it"},
        {"DO I = 1, 9\n A(IP(I)) = 0\nEND DO", "iteration I = 1 writes A(IP(1)), and I = 2 then "
                                               "writes A(IP(2)), which may be the same"},
        {"DO I = 1, 9\n A(1+I*INC) = 0\nEND DO",
         "iteration I = 1 writes A(1), and I = 2 then overwrites it (with INC = 0)"},
        {"REAL A(2,9)\nDO I = 1, 9\n A(I+1,1) = A(I,2)\nEND DO",
         "iteration I = 1 reads A(1,2), and I = 2 then writes A(3,1), in the same storage"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Region *region = region_of_text(test, cases[i][0]);
        const Stmt *loop = region->body.items[0];
        const Dependence *dep = dependences_of(region, loop, DEPS_ARRAYS)->edges->pdata[0];
        const Witness *witness = witness_of(region, loop, dep);

        expect_text(cases[i][0], witness ? witness_describe(test->arena, dep, witness) : "none",
                    cases[i][1]);
    }
}
