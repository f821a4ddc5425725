! Dummies that are not there: OPTIONAL ones passed on to intrinsics, and those of another ENTRY.
module absent
  implicit none
  type counter
    integer :: n = 7
  end type
contains
  integer function extent(a, dim)
    integer, intent(in) :: a(:, :)
    integer, intent(in), optional :: dim
    extent = size(a, dim)
  end function

  subroutine seed(size, put, get)
    integer, optional :: size, put(:), get(:)
    call random_seed(size, put, get)
  end subroutine

  subroutine reset(one, many, listed, owned)
    type(counter), intent(out) :: one, many(2)
    real, intent(out) :: listed(:)
    real, allocatable, intent(out) :: owned(:)
    type(counter), intent(inout) :: kept
    listed = one%n + many(2)%n
    return
  entry bump(kept)
    kept%n = kept%n + 1
  end subroutine
end module

program absent_dummies
  use absent
  implicit none
  integer :: a(2, 3) = 0, n
  integer, allocatable :: given(:), taken(:)
  type(counter) :: one, many(2)
  real :: listed(2)
  real, allocatable :: owned(:)

  print '(3i2)', extent(a), extent(a, 1), extent(a, 2)

  call seed(n)
  allocate (given(n), taken(n), owned(3))
  given = 42
  call seed(put=given)
  call seed(get=taken)
  print '(l1)', all(given == taken)

  one%n = 1
  call bump(one)
  print '(i2)', one%n
  call reset(one, many, listed, owned)
  print '(i2,2f5.1,l2)', one%n, listed, allocated(owned)
end program
