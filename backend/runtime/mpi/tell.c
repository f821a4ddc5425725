/* What the first rank has read goes to the others, in one broadcast for a statement. */
#include "backend/runtime/mpi/tell.h"

#include <stdlib.h>
#include <string.h>

static struct {
    char *bytes;
    size_t size, room, told;
    bool received;
} tale;

static void pass_tale(void)
{
    broadcast(&tale.size, sizeof tale.size, 0);
    if (!hpf_speaks())
        tale.bytes = resized(tale.bytes, tale.size);
    broadcast(tale.bytes, tale.size, 0);
    tale.received = true;
}

void hpf_tell(void *value, size_t size)
{
    if (team().size == 1 || size == 0)
        return;
    if (hpf_speaks()) {
        if (tale.size + size > tale.room)
            tale.bytes = resized(tale.bytes, tale.room = 2 * (tale.size + size));
        memcpy(tale.bytes + tale.size, value, size);
        tale.size += size;
        return;
    }
    if (!tale.received)
        pass_tale();
    if (tale.told + size > tale.size)
        fail("the ranks disagree about what has been read");
    if (memcmp(value, tale.bytes + tale.told, size) != 0) /* it may be a caller's constant */
        memcpy(value, tale.bytes + tale.told, size);
    tale.told += size;
}

void tell_box(Box box)
{
    Box packed = box;
    size_t size = box_pack(&packed);

    if (box_is_packed(&box)) {
        hpf_tell(box.first, size);
        return;
    }
    packed.first = resized(NULL, size);
    box_copy(&packed, &box);
    hpf_tell(packed.first, size);
    box_copy(&box, &packed);
    free(packed.first);
}

void hpf_tell_array(const void *view)
{
    tell_box(box_of_view(view));
}

void hpf_told(void)
{
    if (team().size == 1)
        return;
    if (!tale.received)
        pass_tale();
    free(tale.bytes);
    memset(&tale, 0, sizeof tale);
}
