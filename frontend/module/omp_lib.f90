! OpenMP's library has an entry for Fortran under each of these names.
module omp_lib
  use omp_lib_kinds
  implicit none
  integer, parameter :: openmp_version = 201511
  integer, external :: omp_get_thread_num, omp_get_num_threads, omp_get_max_threads
  integer, external :: omp_get_num_procs, omp_get_thread_limit, omp_get_max_active_levels
  integer, external :: omp_get_level, omp_get_active_level, omp_get_ancestor_thread_num
  integer, external :: omp_get_team_size, omp_get_proc_bind, omp_test_nest_lock
  logical, external :: omp_in_parallel, omp_in_final, omp_get_dynamic, omp_get_nested, omp_test_lock
  double precision, external :: omp_get_wtime, omp_get_wtick
  external :: omp_set_num_threads, omp_set_dynamic, omp_set_nested, omp_set_max_active_levels
  external :: omp_set_schedule, omp_get_schedule
  external :: omp_init_lock, omp_destroy_lock, omp_set_lock, omp_unset_lock
  external :: omp_init_nest_lock, omp_destroy_nest_lock, omp_set_nest_lock, omp_unset_nest_lock
end module
