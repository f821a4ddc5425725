/* An extrinsic procedure for ring.f90. The pieces of the array of bodies go round a ring of ranks,
 * so that none ever holds more than two. */
#include <doall_hpf.h>
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double place[3], mass;
} Body;

static void attract(const Body *own, long count, const Body *other, double softening,
                    double (*pull)[3])
{
    for (long i = 0; i < count; i++) {
        double apart[3], square = softening;

        for (int k = 0; k < 3; k++) {
            apart[k] = other->place[k] - own[i].place[k];
            square += apart[k] * apart[k];
        }
        for (int k = 0; k < 3; k++)
            pull[i][k] += other->mass * apart[k] / (square * sqrt(square));
    }
}

void accelerations(const HpfArray *bodies, double (*pull)[3], double softening)
{
    int me = hpf_my_processor(), ranks = hpf_processors();
    long count = hpf_local_extent(bodies, 2, me), most = hpf_axis(bodies, 2).block;
    const Body *own = hpf_local_elements(bodies);
    Body *visitors = calloc(most, sizeof(Body));

    if (!visitors)
        abort();
    memcpy(visitors, own, count * sizeof(Body));
    memset(pull, 0, count * sizeof *pull);
    for (int turn = 0; turn < ranks; turn++) {
        long visiting = hpf_local_extent(bodies, 2, (me + turn) % ranks);

        for (long j = 0; j < visiting; j++)
            attract(own, count, &visitors[j], softening, pull);
        MPI_Sendrecv_replace(visitors, (int)(4 * most), MPI_DOUBLE, (me + ranks - 1) % ranks, 0,
                             (me + 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    free(visitors);
}
