/* Starting and stopping the ranks. One that fails leaves without MPI_Finalize, at which mpirun ends
 * the others. */
#include "backend/runtime/mpi/world.h"

#include "backend/runtime/mpi/traffic.h"

#include <omp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void _gfortran_flush_i4(const int *unit); /* NOLINT: libgfortran's name */

enum { ALIGNMENT = 64, LONGEST_BROADCAST = 1 << 30 };

static struct {
    Team all;
    bool started, owns_mpi;
    _Atomic int alone; /* how many calls deep the rank is on its own */
} world;

/* Ranks that share a host share its processors, unless the user has said how. */
static void share_processors(void)
{
    MPI_Comm host = MPI_COMM_NULL;
    int neighbours = 1;

    MPI_Comm_split_type(world.all.ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &neighbours);
    MPI_Comm_free(&host);
    if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads((int)greater(
            1, lesser(omp_get_num_procs(), sysconf(_SC_NPROCESSORS_ONLN) / neighbours)));
}

/* A main program in C may have started MPI itself. */
void hpf_start(void)
{
    int running = 0, provided = 0;

    if (world.started)
        return;
    MPI_Initialized(&running);
    if (!running)
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    world.started = true;
    world.owns_mpi = !running;
    MPI_Comm_dup(MPI_COMM_WORLD, &world.all.ranks);
    MPI_Comm_rank(world.all.ranks, &world.all.rank);
    MPI_Comm_size(world.all.ranks, &world.all.size);
    share_processors();
    traffic_start();
}

Team whole_team(void)
{
    hpf_start();
    return world.all;
}

Team team(void)
{
    return world.alone > 0 ? (Team){MPI_COMM_SELF, 0, 1} : whole_team();
}

int hpf_rank_count(void)
{
    return whole_team().size;
}

bool hpf_speaks(void)
{
    return team().rank == 0;
}

void hpf_enter_local(void)
{
    hpf_start();
    world.alone++;
}

void hpf_leave_local(void)
{
    world.alone--;
}

static void end_the_others(int status, void *unused)
{
    (void)unused;
    _gfortran_flush_i4(NULL);
    MPI_Abort(MPI_COMM_WORLD, status);
}

void hpf_finish(void)
{
    if (world.alone > 0) {
        on_exit(end_the_others, NULL);
        return;
    }
    traffic_finish();
    if (world.owns_mpi)
        MPI_Finalize();
    if (world.all.rank != 0)
        exit(0);
}

void fail(const char *format, ...)
{
    char message[512];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Error on rank %d: %s\n", world.all.rank, message);
    exit(2);
}

void *resized(void *memory, size_t bytes)
{
    memory = realloc(memory, bytes ? bytes : 1);
    if (!memory)
        fail("there is not enough memory for %zu bytes", bytes);
    return memory;
}

/* From calloc, whose large blocks take no memory until they are used. */
void *zeroed(size_t bytes)
{
    char *block = bytes < SIZE_MAX / 2 ? calloc(bytes + ALIGNMENT, 1) : NULL;

    if (!block)
        fail("there is not enough memory for %zu bytes", bytes);

    char *memory = block + ALIGNMENT - (uintptr_t)block % ALIGNMENT;

    memory[-1] = (char)(memory - block);
    return memory;
}

void free_zeroed(void *memory)
{
    if (memory)
        free((char *)memory - ((char *)memory)[-1]);
}

void broadcast(void *bytes, size_t size, int root)
{
    Team all = team();

    for (size_t done = 0; done < size && all.size > 1; done += LONGEST_BROADCAST)
        MPI_Bcast((char *)bytes + done, (int)lesser((long)(size - done), LONGEST_BROADCAST),
                  MPI_BYTE, root, all.ranks);
    traffic_count_collective(size);
}
