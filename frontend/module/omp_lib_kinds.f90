! The kinds of OpenMP's library.
module omp_lib_kinds
  use omp_lib, only: omp_lock_kind, omp_nest_lock_kind, omp_sched_kind, omp_proc_bind_kind
end module
