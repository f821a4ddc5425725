/* Colours arrays with sectors, by backtracking. */
#include "backend/machines/pipeline/sectors.h"

enum { TRIES_PER_ARRAY = 50 };

static bool is_used(const Usage *usage, int array)
{
    for (int frame = 0; frame < usage->frames; frame++)
        if (usage->accesses[frame * usage->arrays + array] > 0)
            return true;
    return false;
}

/* How many pairs of accesses would meet, if `array` joined the earlier ones in the sector. */
static int crowding(const Usage *usage, const int *sector_of, int array, int sector)
{
    int pairs = 0;

    for (int other = 0; other < array; other++)
        for (int frame = 0; sector_of[other] == sector && frame < usage->frames; frame++)
            pairs += usage->accesses[frame * usage->arrays + array] *
                     usage->accesses[frame * usage->arrays + other];
    return pairs;
}

/* Sectors are alike, so of those beyond `highest` only one is tried. */
static bool colour(const Usage *usage, int sectors, int *sector_of, int array, int highest,
                   int *tries)
{
    for (; array < usage->arrays && !is_used(usage, array); array++)
        sector_of[array] = 0;
    if (array == usage->arrays)
        return true;
    for (int sector = 1; sector <= MIN(highest + 1, sectors) && *tries > 0; sector++) {
        if (crowding(usage, sector_of, array, sector) > 0)
            continue;
        --*tries;
        sector_of[array] = sector;
        if (colour(usage, sectors, sector_of, array + 1, MAX(highest, sector), tries))
            return true;
    }
    return false;
}

bool sectors_apart(const Usage *usage, int sectors, int *sector_of)
{
    int tries = TRIES_PER_ARRAY * usage->arrays;

    return colour(usage, sectors, sector_of, 0, 0, &tries);
}

void sectors_shared(const Usage *usage, int sectors, int *sector_of)
{
    for (int array = 0; array < usage->arrays; array++) {
        int least = INT_MAX;

        sector_of[array] = 0;
        for (int sector = 1; sector <= sectors && least > 0 && is_used(usage, array); sector++) {
            int pairs = crowding(usage, sector_of, array, sector);

            if (pairs < least) {
                least = pairs;
                sector_of[array] = sector;
            }
        }
    }
}
