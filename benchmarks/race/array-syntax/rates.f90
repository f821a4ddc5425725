! Reaction rates, in three statements with a work array.
module rates_module
  implicit none
contains
  subroutine rates(t, k, scale, energy)
    double precision :: t(:), k(:), scale, energy
    double precision :: barrier(size(t))
    barrier = -energy/t
    k = scale*sqrt(t)
    k = k*exp(barrier)
  end subroutine
end module

subroutine kernel(n, a, b, c, d, e, ip, s)
  use rates_module
  integer :: n, ip(n)
  double precision, dimension(n) :: a, b, c, d, e
  double precision :: s(8)
  call rates(a, b, s(1), s(2))
end subroutine
