! Vector triad.
module triad_module
  implicit none
contains
  subroutine triad(a, b, c, s)
    real :: a(:), b(:), c(:), s
    a = b + s*c
  end subroutine
end module

subroutine kernel(n, a, b, c, d, e, ip, s)
  use triad_module
  integer :: n, ip(n)
  real, dimension(n) :: a, b, c, d, e
  real :: s(8)
  call triad(a, b, c, s(1))
end subroutine
