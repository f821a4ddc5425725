/* samples/hpf/jacobi.f90 written directly for MPI, with the columns cut into blocks. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void exchange(double *u, long height, long columns, int left, int right)
{
    MPI_Sendrecv(u + height, (int)height, MPI_DOUBLE, left, 0, u + (columns + 1) * height,
                 (int)height, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(u + columns * height, (int)height, MPI_DOUBLE, right, 1, u, (int)height,
                 MPI_DOUBLE, left, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void sweep(double *restrict v, const double *restrict u, long height, long columns)
{
    for (long j = 1; j <= columns; j++)
        for (long k = j * height + 1; k < (j + 1) * height - 1; k++)
            v[k] = 0.25 * (u[k - 1] + u[k + 1] + u[k - height] + u[k + height]);
}

static double measured_sweep(double *restrict u, const double *restrict v, long height,
                             long columns)
{
    double change = 0;

    for (long j = 1; j <= columns; j++) {
#pragma omp simd reduction(+ : change)
        for (long k = j * height + 1; k < (j + 1) * height - 1; k++) {
            u[k] = 0.25 * (v[k - 1] + v[k + 1] + v[k - height] + v[k + height]);
            change += (u[k] - v[k]) * (u[k] - v[k]);
        }
    }
    return change;
}

int main(int argc, char **argv)
{
    int rank = 0, size = 1;

    if (argc != 3)
        return 2;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    long n = strtol(argv[1], NULL, 10), sweeps = strtol(argv[2], NULL, 10), height = n + 2;
    long before = n * rank / size, columns = n * (rank + 1) / size - before;
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL,
        right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    double *u = malloc(sizeof *u * height * (columns + 2)),
           *v = malloc(sizeof *v * height * (columns + 2));
    double change = 0;

    if (!u || !v)
        abort();
    for (long j = 0; j < columns + 2; j++)
        for (long i = 0; i < height; i++)
            u[j * height + i] = v[j * height + i] = (double)((i + 2 * (before + j)) % 17);
    MPI_Barrier(MPI_COMM_WORLD);

    double start = MPI_Wtime();

    for (long done = 0; done < sweeps; done++) {
        exchange(u, height, columns, left, right);
        sweep(v, u, height, columns);
        exchange(v, height, columns, left, right);
        change = measured_sweep(u, v, height, columns);
        MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("last change %.5E\nseconds %.4f\n", sqrt(change), MPI_Wtime() - start);
    free(u);
    free(v);
    MPI_Finalize();
    return 0;
}
