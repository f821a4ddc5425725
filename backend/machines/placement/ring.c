/* From positions to modules. */
#include "backend/machines/placement/ring.h"

int64_t ring_period(Ring ring)
{
    return ring.modules == 1 ? 1 : (int64_t)ring.modules * ring.block;
}

/* Blocks start at position 1, as arrays do; but the textbook's cycle has element I on I mod P. */
int ring_module(Ring ring, int64_t position)
{
    int64_t period = (int64_t)ring.modules * ring.block;

    return (int)(((position - (ring.block > 1)) % period + period) % period / ring.block);
}

bool shift_is_free(int64_t shift, int64_t period)
{
    return (period > 0 ? shift % period : shift) == 0;
}
