! Jacobi iteration for Poisson's equation, with a copy back.
module jacobi2_module
  implicit none
contains
  subroutine jacobi(u, new, f, h2, steps)
    double precision :: u(:, :), new(:, :), f(:, :), h2
    integer :: steps, step, m, n
    m = size(u, 1)
    n = size(u, 2)
    do step = 1, steps
      new(2:m-1, 2:n-1) = 0.25d0*(u(1:m-2, 2:n-1) + u(3:m, 2:n-1) + u(2:m-1, 1:n-2) &
                                  + u(2:m-1, 3:n) - h2*f(2:m-1, 2:n-1))
      u(2:m-1, 2:n-1) = new(2:m-1, 2:n-1)
    end do
  end subroutine
end module

subroutine kernel(n, a, b, c, d, e, ip, s)
  use jacobi2_module
  integer :: n, ip(n)
  double precision, dimension(n, n) :: a, b, c, d, e
  double precision :: s(8)
  call jacobi(a, b, c, s(2), int(s(1)))
end subroutine
