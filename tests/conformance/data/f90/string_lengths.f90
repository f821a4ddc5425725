! Lengths that are worked out at run time, and strings that are reached through pointers.
module lengths
  implicit none
  integer :: width = 3
contains
  function stars(k, n)
    integer, intent(in) :: k, n
    character(n) :: stars
    stars = repeat('*', k)
  end function

  function dashes(x)
    real, intent(in) :: x(:)
    real :: work(2:2*size(x))
    character(size(work)) :: part
    character(len(part) + lbound(work, 1)) :: dashes
    dashes = repeat('-', len(dashes))
  end function

  function letters(k)
    integer, intent(in) :: k
    character(width) :: letters
    letters = repeat(achar(iachar('a') + k), width)
  end function

  subroutine show(f)
    procedure(letters) :: f
    print '(a)', f(2)
  end subroutine

  subroutine patch(p, q)
    character(*), pointer :: p
    character(5), allocatable :: q
    p(2:3) = q(4:5)
    q(3:3) = p(5:5)
  end subroutine
end module

program string_lengths
  use lengths
  implicit none
  character(5), pointer :: p
  character(5), allocatable :: q
  character(:), pointer :: one, two
  character(4) :: words(3) = ['ab  ', 'cd  ', 'ef  ']
  real :: x(4) = 0
  integer :: i

  print '(3(a,"|"))', [(stars(i, width), i = 1, 3)]
  print '(3(a,"|"))', [(words(i)(1:width - 1), i = 1, 3)]
  print '(a)', dashes(x)
  call show(letters)

  allocate (p, q)
  p = 'abcde'
  q = 'VWXYZ'
  call patch(p, q)
  print '(a,1x,a)', p, q

  one => p(2:width)
  two => one
  print '(l1)', associated(one, two)
  one => p(width:2)
  two => one
  print '(l1)', associated(one, two)
  deallocate (p)
end program
