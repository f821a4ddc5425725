! OpenMP's library has an entry for Fortran under each of its names.
module omp_lib
  implicit none
  include 'omp_lib.h'
end module
