/* For local.f90: each element becomes a multiple of its global index. */
#include <doall_hpf.h>

int walk_blocks(int *piece, int scale)
{
    for (HpfBlock block = {0}; hpf_next_block(piece, 1, hpf_my_processor(), &block);)
        for (long i = block.first; i <= block.last; i++)
            piece[i - 1] = scale * (int)(block.global + i - block.first);
    return (int)hpf_global_ubound(piece, 1);
}
