! Array expressions, which become loops. Each line of output must be gfortran's.
program arrays
  implicit none
  integer, parameter :: n = 6, primes(4) = (/ 2, 3, 5, 7 /)
  real :: a(n), b(0:n-1), m(3, 4), nan, total
  integer :: i, k(n), j, calls
  complex :: z(2)
  logical :: odd(n)
  character(3) :: words(3)
  real :: shared(8), alias(4)
  equivalence (shared(2), alias)
  common /counts/ calls
  external total

  k = (/ 3, 1, 4, 1, 5, 9 /)
  a = k*0.5 + 1
  b = a(n:1:-1)
  print *, a, b
  a(2:n) = a(1:n-1)
  print *, a
  a(1:n-1) = a(2:n)
  print *, a
  a = a(n:1:-1)
  a = a/a(2)
  print *, a
  k(k(2):k(1)) = 7
  print *, k, k(::2), k(5:2), primes(2:3)

  m = 0
  do j = 1, 4
    m(:, j) = a(j:j+2) + j
  end do
  m(2, :) = m(1, :) - m(3, 4:1:-1)
  m(:, 1) = m(1, 1:3)
  m(1:2, 2:3) = m(2:3, 1:2)
  print *, m
  print *, sum(m), product(a), maxval(m), minval(k), maxloc(a, 1), minloc(k, dim=1)
  odd = mod(k, 2) == 0
  print *, any(odd), all(odd), count(.not. odd), sum(a, k > 1), maxval(k, mask=k < 9)
  print *, maxval(a(3:2)), minval(k(3:2)), maxloc(a(3:2), 1), dot_product(a, b)
  z = (/ (1.0, 2.0), (3.0, -1.0) /)
  print *, dot_product(z, z*2), abs(z)
  print *, cshift(k, 2), eoshift(k, -2), eoshift(k, 1, 8)
  k = k + eoshift(k, -1)
  print *, k, size(m), size(m, 2), lbound(b, 1), ubound(b, 1)
  nan = 0
  nan = nan/nan
  a(1) = nan
  print *, maxval(a), maxloc(a, 1), maxloc(a(1:1), 1)

  shared = (/ 1., 2., 3., 4., 5., 6., 7., 8. /)
  alias = shared(1:4)
  print *, shared
  words = (/ 'one', 'two', 'six' /)
  words(2:3) = words(1:2)(2:3) // '!'
  print *, words

  calls = 0
  b = b + total(b, n)
  print *, b, calls
  print *, total(m(2, :), 4), total(b*2, n)
  call twice(m(:, 2), 3)
  call twice(m(3, :), 4)
  call twice(m(1:2, 3:4), 4)
  print *, m
  i = 0
10 if (sum(k(1:i)) < 20) then
    i = i + 1
    go to 10
  else if (maxval(k(1:i)) > 0) then
    if (any(k > 0)) print *, i, sum(k(i:))
  end if
  j = 3
  call frozen(b, j)
  call allocating(3)
  call allocating(2)
end program

real function total(x, n)
  integer calls
  real x(n)
  common /counts/ calls
  calls = calls + 1
  total = sum(x)
end

subroutine twice(x, n)
  real x(n)
  x = 2*x
end

subroutine frozen(x, n)
  real x(0:n)
  n = 1
  x = -1
  print *, x, size(x)
end

subroutine allocating(n)
  real, allocatable :: grid(:, :), line(:), copy(:)
  integer, allocatable, save :: kept(:)
  character(2), allocatable :: tags(:)
  integer(8) :: j
  if (.not. allocated(kept)) then
    allocate (kept(n))
    kept = 0
  end if
  kept = kept + n
  allocate (grid(-1:n, 2), line(0:n), tags(n), stat=k)
  do j = 1, 2
    do i = -1, n
      grid(i, j) = 10*i + j
    end do
  end do
  line = grid(0:, 2)
  tags = 'ab'
  tags(n) = 'c'
  print *, k, kept, grid, line(0), lbound(grid, 1), ubound(grid, 1), size(grid), tags
  copy = line
  print *, lbound(copy, 1), copy
  line = line(1:n) + 1
  print *, lbound(line, 1), line
  copy = grid(1:size(copy) - 2, 1)*size(copy)
  print *, copy
  call twice(grid, size(grid))
  print *, grid(:, 1)
  allocate (line(2), stat=k)
  deallocate (grid, line)
  print *, k /= 0, allocated(grid), allocated(copy)
end
