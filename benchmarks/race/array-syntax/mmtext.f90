! A product of matrices.
module mmtext_module
  implicit none
contains
  subroutine multiply(a, b, c)
    double precision :: a(:, :), b(:, :), c(:, :)
    c = matmul(a, b)
  end subroutine
end module

subroutine kernel(n, a, b, c, d, e, ip, s)
  use mmtext_module
  integer :: n, ip(n)
  double precision, dimension(n, n) :: a, b, c, d, e
  double precision :: s(8)
  call multiply(a, b, c)
end subroutine
