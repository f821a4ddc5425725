! The kinds and constants of OpenMP's library.
module omp_lib_kinds
  implicit none
  integer, parameter :: omp_lock_kind = 4, omp_nest_lock_kind = 8
  integer, parameter :: omp_sched_kind = 4, omp_proc_bind_kind = 4
  integer, parameter :: omp_sched_static = 1, omp_sched_dynamic = 2, omp_sched_guided = 3
  integer, parameter :: omp_sched_auto = 4
end module
