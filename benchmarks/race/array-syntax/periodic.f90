! Upwind advection on a ring.
module periodic_module
  implicit none
contains
  subroutine advect(q, speed, new, cfl)
    double precision :: q(:), speed(:), new(:), cfl
    new = q - cfl*(speed*q - cshift(speed*q, -1))
  end subroutine
end module

subroutine kernel(n, a, b, c, d, e, ip, s)
  use periodic_module
  integer :: n, ip(n)
  double precision, dimension(n) :: a, b, c, d, e
  double precision :: s(8)
  call advect(a, b, c, s(1))
end subroutine
