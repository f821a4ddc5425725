! The kinds and constants of OpenMP's library.
module omp_lib_kinds
  use omp_lib, only: omp_lock_kind, omp_nest_lock_kind, omp_sched_kind, omp_proc_bind_kind, &
    omp_sched_static, omp_sched_dynamic, omp_sched_guided, omp_sched_auto, omp_proc_bind_false, &
    omp_proc_bind_true, omp_proc_bind_master, omp_proc_bind_close, omp_proc_bind_spread
end module
