/* The arena. */
#include "tests/harness.h"

TEST(memory_is_zeroed_aligned_and_apart)
{
    static const size_t sizes[] = {1, 3, 24, 5000, 1 << 20, 7};

    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        char *bytes = arena_alloc(test->arena, sizes[i]);
        size_t zeros = 0;

        for (size_t k = 0; k < sizes[i]; k++) {
            zeros += bytes[k] == 0;
            bytes[k] = 1;
        }
        CU_ASSERT_EQUAL(zeros, sizes[i]);
        CU_ASSERT_EQUAL((uintptr_t)bytes % _Alignof(max_align_t), 0);
    }
}

static void count_release(void *count)
{
    ++*(int *)count;
}

TEST(owned_objects_are_released_once)
{
    Arena *arena = arena_new();
    int releases = 0;

    arena_own(arena, &releases, count_release);
    CU_ASSERT_EQUAL(releases, 0);
    arena_free(arena);
    CU_ASSERT_EQUAL(releases, 1);
}
