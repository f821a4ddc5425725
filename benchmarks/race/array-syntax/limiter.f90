! Limited slopes through an elemental function.
module limiter_module
  implicit none
contains
  elemental double precision function slope(left, right)
    double precision, intent(in) :: left, right
    slope = 0
    if (left*right > 0) slope = 2*left*right/(left + right)
  end function

  subroutine limit(a, b)
    double precision :: a(:), b(:)
    integer :: n
    n = size(a)
    b(2:n-1) = a(2:n-1) + 0.5d0*slope(a(2:n-1) - a(:n-2), a(3:) - a(2:n-1))
  end subroutine
end module

subroutine kernel(n, a, b, c, d, e, ip, s)
  use limiter_module
  integer :: n, ip(n)
  double precision, dimension(n) :: a, b, c, d, e
  double precision :: s(8)
  call limit(a, b)
end subroutine
