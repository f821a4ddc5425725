/* samples/hpf/nbody.f90 written directly for MPI. The number of ranks must divide that of bodies.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { X, Y, Z, MASS, VX, VY, VZ, FIELDS };

static const double dt = 0.01, softening = 0.05;

static void accelerate(double *const *field, long n, long i)
{
    const double *x = field[X], *y = field[Y], *z = field[Z], *mass = field[MASS];
    double ax = 0, ay = 0, az = 0;

#pragma omp simd reduction(+ : ax, ay, az)
    for (long j = 0; j < n; j++) {
        double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
        double square = dx * dx + dy * dy + dz * dz + softening;
        double pull = mass[j] / (square * sqrt(square));

        ax += pull * dx;
        ay += pull * dy;
        az += pull * dz;
    }
    field[VX][i] += dt * ax;
    field[VY][i] += dt * ay;
    field[VZ][i] += dt * az;
}

int main(int argc, char **argv)
{
    int rank = 0, size = 1;

    if (argc != 3)
        return 2;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    long n = strtol(argv[1], NULL, 10), steps = strtol(argv[2], NULL, 10);
    long count = n / size, first = rank * count;
    double *memory = calloc(FIELDS * n, sizeof *memory), *field[FIELDS], energy = 0;

    if (!memory)
        abort();
    for (int k = 0; k < FIELDS; k++)
        field[k] = memory + k * n;
    for (long i = 1; i <= n; i++) {
        field[MASS][i - 1] = (double)(1 + i % 5) / (double)n;
        field[X][i - 1] = (double)(37 * i % 101) / 10;
        field[Y][i - 1] = (double)(53 * i % 103) / 10;
        field[Z][i - 1] = (double)(71 * i % 107) / 10;
    }
    MPI_Barrier(MPI_COMM_WORLD);

    double start = MPI_Wtime();

    for (long step = 0; step < steps; step++) {
        for (long i = first; i < first + count; i++)
            accelerate(field, n, i);
        for (int k = X; k <= Z; k++) {
            for (long i = first; i < first + count; i++)
                field[k][i] += dt * field[VX + k][i];
            MPI_Allgather(MPI_IN_PLACE, 0, MPI_DOUBLE, field[k], (int)count, MPI_DOUBLE,
                          MPI_COMM_WORLD);
        }
    }

    double seconds = MPI_Wtime() - start;

    for (long i = first; i < first + count; i++)
        for (int k = VX; k <= VZ; k++)
            energy += field[MASS][i] * field[k][i] * field[k][i] / 2;
    MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("kinetic energy %.6E\nseconds %.4f\n", energy, seconds);
    free(memory);
    MPI_Finalize();
    return 0;
}
