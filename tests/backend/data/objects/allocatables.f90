! ALLOCATABLEs of every kind, assumed shapes, and the results of functions.
module store
  implicit none
  real(8), allocatable :: field(:, :)
  character(:), allocatable :: text
contains
  subroutine grow(a)
    integer, allocatable, intent(inout) :: a(:)
    integer, allocatable :: bigger(:)
    allocate(bigger(lbound(a, 1):ubound(a, 1) + 2), source=0)
    bigger(:ubound(a, 1)) = a
    call move_alloc(bigger, a)
  end subroutine
  subroutine start(a, s)
    integer, allocatable, intent(out) :: a(:)
    character(:), allocatable, intent(out), optional :: s
    print *, allocated(a)
    a = [1, 2]
    if (present(s)) s = 'started'
  end subroutine
  function evens(n) result(e)
    integer, intent(in) :: n
    integer, allocatable :: e(:)
    integer :: i
    e = [(i, i = 2, n, 2)]
  end function
  function joined(a, b)
    character(*), intent(in) :: a, b
    character(:), allocatable :: joined
    joined = a // '+' // b
  end function
  function boxed(x)
    real, allocatable :: boxed
    real :: x
    boxed = x
  end function
  function doubled(s)
    character(*), intent(in) :: s(:)
    character(2 * len(s)) :: doubled(size(s))
    doubled = s // s
  end function
  subroutine shifted(a, low)
    integer, intent(in) :: low
    real(8), intent(inout) :: a(low:, 0:)
    real(8) :: work(size(a, 1))
    print *, lbound(a), ubound(a)
    work = a(:, 0)
    call old_style(a, size(a))
    call old_style(a(:, 1), size(a, 1))
    call adjacent(a)
    a(low, :) = sum(work)
  end subroutine
  subroutine adjacent(a)
    real(8), contiguous, intent(inout) :: a(:, :)
    a(size(a, 1), :) = -a(1, :)
  end subroutine
  subroutine counted
    integer, allocatable, save :: calls(:)
    if (.not. allocated(calls)) allocate(calls(0))
    calls = [calls, size(calls)]
    print *, calls
  end subroutine
end module

subroutine old_style(a, n)
  real(8) :: a(n)
  a(n) = a(n) + 100
end subroutine

program allocatables
  use store
  implicit none
  integer, allocatable :: a(:), b(:), one
  real, allocatable :: huge_one(:, :)
  character(:), allocatable :: names(:)
  character(3), allocatable :: short(:)
  character(40) :: message = 'untouched'
  integer :: i, j, status

  allocate(a(-1:1), stat=status, errmsg=message)
  a = [4, 5, 6]
  b = a
  print *, status, message, lbound(b)
  allocate(a(5), stat=status, errmsg=message)
  print *, status /= 0, message, size(a)
  allocate(huge_one(2000000000, 2000000000), stat=status)
  print *, status /= 0, allocated(huge_one)
  call grow(a)
  print *, lbound(a), a
  a = a(1:)
  print *, lbound(a), a
  a = pack(a, a > 100)
  print *, allocated(a), size(a), lbound(a), ubound(a)
  call start(a, text)
  call start(b)
  print *, text, a + b, evens(7), size(evens(1))
  deallocate(a, b)
  deallocate(a, stat=status)
  print *, status /= 0
  allocate(a, b, source=evens(4) * 2)
  one = b(2)
  print *, a, one, boxed(1.5)
  text = joined(text(2:4), joined('b', ''))
  text = text // text(1:1)
  print *, text, len(text)
  deallocate(text)
  allocate(character(4) :: text, names(2))
  text(:) = 'ab'
  names(:) = 'xyzzy'
  print *, text, names
  short = ['one', 'two']
  names = doubled(short(2:1:-1))
  print *, names, len(names), names(2)(3:)
  allocate(field(0:5, 4))
  field = reshape([((i + 10 * j, i = 0, 5), j = 1, 4)], shape(field))
  call shifted(field, 2)
  call shifted(field(4:0:-2, 2:3), -1)
  print '(6f8.0)', field
  call counted
  call counted
end program
