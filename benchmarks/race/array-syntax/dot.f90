! Inner product.
module dot_module
  implicit none
contains
  double precision function dot(a, b)
    double precision :: a(:), b(:)
    dot = sum(a*b)
  end function
end module

subroutine kernel(n, a, b, c, d, e, ip, s)
  use dot_module
  integer :: n, ip(n)
  double precision, dimension(n) :: a, b, c, d, e
  double precision :: s(8)
  s(1) = dot(a, b)
end subroutine
