! What USE makes visible, and under which name.
module sizes
  implicit none
  private
  public :: dp, n, table, label, red, green, blue, limit, set_limit
  integer, parameter :: dp = kind(1d0), n = 4
  integer, parameter :: table(n) = [2, 3, 5, 7]
  character(*), parameter :: label = 'it''s \ here'
  integer, protected :: limit = 9
  integer :: hidden = 3
  enum, bind(c)
    enumerator :: red, green = 5, blue
  end enum
contains
  subroutine set_limit(value)
    integer, intent(in) :: value
    limit = value + hidden
  end subroutine
end module

module state
  use sizes
  implicit none
  real(dp) :: grid(0:n, 2) = 1.5_dp, total
  character(3) :: names(2) = ['abc', 'xyz']
  integer :: pair(2), first, second, counter, shared
  equivalence (pair(1), first), (pair(2), second)
  common /legacy/ shared
  namelist /settings/ first, counter
  data counter /10/
contains
  integer function next()
    integer :: by, skip
    counter = counter + 1
    next = counter
    return
  entry skip(by)
    counter = counter + by
    skip = counter
  end function
end module

module other
  real :: total = -1, size = 2
  real, external :: twice
end module

real function twice(x)
  twice = 2*x
end function

subroutine old_style
  common /legacy/ k
  k = k + 1
end subroutine

program module_scopes
  use state, sum_of_all => total
  use other
  use sizes, only: primes => table
  use, intrinsic :: iso_fortran_env, only: output_unit, int64
  implicit none
  integer :: i, hidden, kind, again
  common /legacy/ again
  character(40) :: line

  hidden = 1
  kind = int64
  pair = [8, 9]
  sum_of_all = 0
  do i = 1, n
    grid(i, 2) = next()*primes(i)
    sum_of_all = sum_of_all + grid(i, 2) + counter
  end do
  shared = 41
  again = again + shared
  call old_style
  call set_limit(20)
  write (output_unit, '(3f8.1, 6i4)') sum_of_all, total, twice(size), first, second, shared, limit, hidden, kind
  print '(a, 1x, a, 4i3)', label, names(2), red, green, blue, skip(6)
  line = '&settings first=3, counter=4 /'
  read (line, settings)
  print '(3i3)', pair, counter
end program
