/* Finds a way to run each instruction set: the processor, SIMDe for AVX-512, or qemu for NEON. */
#include "tests/machine.h"

#include "transforms/target.h"

#include <stdio.h>
#include <string.h>

static const Machine *emulated(Test *test, const char *simd, const char *emulator, Machine machine)
{
    printf("%s is emulated by %s\n", simd, emulator);
    return arena_copy(test->arena, &machine, sizeof machine);
}

const Machine *machine_for(Test *test, const char *simd)
{
    static const Machine here = {"cc", "", false};
    SimdKind wanted = target_named(simd)->simd, native = target_named("native")->simd;

    if (wanted == SIMD_NONE || wanted == SIMD_OMP || wanted == native ||
        (wanted == SIMD_AVX2 && native == SIMD_AVX512))
        return &here;

    if (wanted == SIMD_AVX512 && native == SIMD_AVX2 &&
        run(test, "echo '#include <simde/simde-common.h>' | cc -E - > /dev/null").status == 0) {
        const char *cc = quoted(test, project_path(test, "tests/harness/data/avx512/cc"));

        return emulated(test, simd, "SIMDe", (Machine){cc, "", true});
    }
    if (wanted == SIMD_NEON &&
        run(test, "command -v aarch64-linux-gnu-gcc && command -v qemu-aarch64").status == 0)
        return emulated(
            test, simd, "qemu",
            (Machine){"aarch64-linux-gnu-gcc", "qemu-aarch64 -L /usr/aarch64-linux-gnu", false});

    skip(test, arena_printf(test->arena, "neither this processor nor an emulator runs %s", simd));
    return NULL;
}
