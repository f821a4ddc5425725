! An absent array stays absent in whatever form it is passed on.
program absent_arrays
  implicit none
  real :: x(4) = [1, 2, 3, 4]
  call relay()
  call relay(x(::2))
contains
  subroutine relay(a)
    real, optional :: a(:)
    print '(3l2, 2f4.0)', strided(a), explicit(a), adjacent(a), plus(a, [10., 20.])
  end subroutine
  logical function strided(a)
    real, optional :: a(:)
    strided = present(a)
  end function
  logical function explicit(a)
    real, optional :: a(2)
    explicit = present(a)
  end function
  logical function adjacent(a)
    real, optional, contiguous :: a(:)
    adjacent = present(a)
  end function
  elemental real function plus(extra, x)
    real, intent(in), optional :: extra
    real, intent(in) :: x
    plus = x
    if (present(extra)) plus = x + extra
  end function
end program
