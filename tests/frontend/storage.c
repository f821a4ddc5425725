/* Where COMMON and EQUIVALENCE put variables. The offsets are gfortran's. */
#include "tests/frontend/cases.h"

TEST(layout)
{
    static const struct {
        const char *declarations;
        int64_t offset_of_x, size;
        bool overlaid;
    } cases[] = {
        {"common /b/ i, x", 4, 8, false},
        {"real*8 x; common i, x", 8, 16, false},
        {"character*3 s; common s, x", 4, 8, false},
        {"complex x; common i, x", 4, 12, false},
        {"common /b/ i(3) // j /b/ x", 12, 16, false},
        {"real*8 d; common i, x; equivalence (x, d)", 8, 16, true},
        {"real a(2, 0:2), x(9); common a; equivalence (a(2, 1), x(2))", 8, 44, true},
        {"real a(4), b(4); equivalence (a(4), b(1)), (x, b(2))", 16, 28, true},
        {"character s*8, x*2; equivalence (x(2:), s(4:5))", 2, 8, true},
        {"real*8 x; integer k(4); equivalence (k(2), x)", 8, 20, true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *text = arena_printf(test->arena, "%s\nend", cases[i].declarations);
        const Symbol *x = symbol_named(parse_text(test, "case.f90", text)->units->pdata[0], "X");

        expect(x->offset == cases[i].offset_of_x && x->storage->size == cases[i].size &&
                   x->storage->overlaid == cases[i].overlaid,
               "%s: X is at %d of %d", text, (int)x->offset, (int)x->storage->size);
    }
}

TEST(sharing_storage_with_a_saved_variable_saves)
{
    const char *text = "subroutine s; equivalence (i, x); data i /1/; y = x; end";
    const Unit *unit = parse_text(test, "case.f90", text)->units->pdata[0];

    CU_ASSERT_TRUE(symbol_named(unit, "X")->saved);
    CU_ASSERT_FALSE(symbol_named(unit, "Y")->saved);
}

TEST(initial_values_are_runs_in_order_and_the_later_holds)
{
    const char *text =
        "integer a(1000000000), b(4); data a /999999999*7, 8/, b /4*1/, b(2) /5/; end";
    const Unit *unit = parse_text(test, "case.f90", text)->units->pdata[0];
    const GArray *a = symbol_named(unit, "A")->initial, *b = symbol_named(unit, "B")->initial;

    CU_ASSERT_EQUAL_FATAL(a->len, 2);
    CU_ASSERT_EQUAL(g_array_index(a, Initializer, 1).offset, 999999999);
    CU_ASSERT_EQUAL_FATAL(b->len, 3);
    CU_ASSERT_EQUAL(g_array_index(b, Initializer, 1).value->integer, 5);
    CU_ASSERT_EQUAL(g_array_index(b, Initializer, 2).count, 2);
}
