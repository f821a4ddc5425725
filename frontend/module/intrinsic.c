/* The intrinsic modules are Fortran text, built into doall. Those of their procedures that a file
 * calls are translated with it. */
#include "frontend/module/intrinsic.h"

#include "support/embed.h"

EMBED_TEXT(iso_fortran_env, "frontend/module/iso_fortran_env.f90");
EMBED_TEXT(iso_c_binding, "frontend/module/iso_c_binding.f90");
EMBED_TEXT(ieee_arithmetic, "frontend/module/ieee_arithmetic.f90");
EMBED_TEXT(omp_lib_kinds, "frontend/module/omp_lib_kinds.f90");
EMBED_TEXT(hpf_local_library, "frontend/module/hpf_local_library.f90");
EMBED_TEXT(omp_lib, "frontend/module/omp_lib.f90");

ModuleText intrinsic_module(const char *name)
{
    const struct {
        const char *name, *text;
    } modules[] = {
        {"iso_fortran_env", iso_fortran_env},
        {"iso_c_binding", iso_c_binding},
        {"ieee_arithmetic", ieee_arithmetic},
        {"omp_lib_kinds", omp_lib_kinds},
        {"omp_lib", omp_lib},
        {"hpf_local_library", hpf_local_library},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(modules); i++)
        if (g_ascii_strcasecmp(name, modules[i].name) == 0)
            return (ModuleText){modules[i].name, modules[i].text, {.form = FORM_FREE}};
    return (ModuleText){0};
}
