! Assignments that overlap, vector subscripts, WHERE, FORALL and DO CONCURRENT.
module kept
  integer :: shared(6)
contains
  elemental integer function with_first(k)
    integer, intent(in) :: k
    with_first = k + shared(1)
  end function
  pure integer function total(v)
    integer, intent(in) :: v(3)
    total = v(1) + v(2) + v(3)
  end function
end module

program assignment
  integer :: n
  do n = 0, 7
    if (n /= 3 .and. n /= 4) call overlaps(n, mod(n, 3))
  end do
  call masks(6)
  call foralls(4)
  call concurrent(4)
  call conditions
end program

subroutine overlaps(n, k)
  use kept
  integer :: n, k, i, a(0:n + 2), m(n, n), order(n)
  character(len=4) :: s(3)

  a = [(i * i, i = 0, n + 2)]
  a(1:n) = a(0:n - 1); print *, a
  a(0:n - 1) = a(1:n) + 1; print *, a
  a(k:k + n) = a(1:n + 1) * 2; print *, a
  a(1:n) = a(0:n - 1) + a(2:n + 1); print *, a
  a(n:1:-1) = a(1:n); print *, a
  a(n:1:-1) = a(n + 1:2:-1) - 3; print *, a
  a(2:n:2) = a(1:n - 1:2); print *, a
  a = a - a(k); print *, a
  m = reshape([(i, i = 1, n * n)], [n, n])
  m(2:, :n - 1) = m(:n - 1, 2:); print *, m
  m(:n - 1, 2:) = m(2:, :n - 1) + m(:n - 1, :n - 1); print *, m
  m = transpose(m); print *, m
  if (n > 1) m(2, :) = m(:, 1) + m(1, :)
  order = [(mod(i + 1, n) + 1, i = 1, n)]
  a(order) = a(1:n); print *, a, m(order, order(n:1:-1))
  order(order) = [(10 * i, i = 1, n)]; print *, order
  s = ['abcd', 'efgh', 'ijkl']
  s(2:)(2:3) = s(:2)(1:2); print *, s
  s = s(3:1:-1)(2:) // 'x'; print *, s
  shared = [(i + n, i = 1, 6)]
  shared = with_first(shared); print *, shared
end subroutine

subroutine masks(n)
  integer :: n, i, a(n), b(n)
  real :: x(n, 2)

  a = [3, -1, 0, 8, -6, 2]
  b = 12
  where (a /= 0) b = b / a
  print *, b
  where (a > 2)
    a = -a
    b = a + 1
  elsewhere (a < 0)
    where (mod(a, 2) == 0)
      b = 100
    elsewhere
      b = 200
    end where
  elsewhere
    a = 7
  end where
  print *, a, b
  where (a < 0)
    a = a(n:1:-1)
    b = b + sum(a)
  elsewhere (cshift(a, 1) > 0)
    b = cshift(b, -1)
  elsewhere
    a = a(1)
  end where
  print *, a, b
  where (a(2:) > a(:n - 1)) a(2:) = a(:n - 1)
  where (b(n:1:-1) > 7) b = a
  print *, a, b
  x = reshape([(i - 5.0, i = 1, 2 * n)], shape(x))
  where (x > 0) x = x / maxval(x)
  print *, x
end subroutine

subroutine foralls(n)
  use kept
  integer :: n, i, j, a(n), m(n, n), p(n)
  character(len=6) :: s

  i = 77
  forall (i = 1:n) a(i) = 10 * i
  forall (j = 1:n, i = 1:n) m(i, j) = i + 10 * j
  forall (i = 2:n) a(i) = a(i - 1)
  forall (i = 2:n - 1) a(i) = a(i - 1) + a(i + 1)
  forall (i = n:1:-2, a(i) > 10) a(i - 1) = a(i)
  print *, i, a
  forall (i = 1:n, j = 1:n, i /= j) m(i, j) = m(j, i)
  forall (i = 1:n) m(i, :) = m(i, :) - sum(m(i, :))
  forall (i = 1:n) m(i, :i) = m(n + 1 - i, :i) + maxval(m(:, i))
  print *, m
  p = [2, 4, 1, 3]
  forall (i = 1:n) p(p(i)) = i
  forall (i = 1:n, m(i, i) < 0)
    m(i, i) = i
    forall (j = i:p(i)) m(j, i) = m(i, j) + 1000
    p(i) = 1
    where (m(:, i) < 0)
      m(:, i) = -m(:, n + 1 - i)
    elsewhere
      m(:, i) = m(:, i) + 5
    end where
  end forall
  print *, m, p
  forall (i = 1:2) a(i + 1) = total(a(i:i + 2))
  forall (i = 1:n, sum(m(:, i)) > 50) m(1, n + 1 - i) = 0
  s = 'abcdef'
  forall (i = 1:6) s(i:i) = s(7 - i:7 - i)
  print *, a, m, s
end subroutine

subroutine concurrent(n)
  integer :: n, i, j, k, m(n, n), t

  m = 0
  i = -1
  do concurrent (j = 1:n, i = 1:n:2, i /= j)
    if (j == 2) cycle
    t = i * j
    m(i, j) = t + 1
  end do
  rows: do concurrent (k = n:1:-1, any(m(:, k) > 4))
    do j = 1, n
      if (j > k) cycle rows
      m(j, k) = -j
    end do
  end do rows
  print *, i, m
end subroutine

subroutine conditions
  integer :: a(4), trips

  a = [1, 5, 2, 9]
  trips = 0
  do while (any(cshift(a, 1) > 1) .and. size(pack(a, a > 0)) > 1)
    a = a / 2
    trips = trips + 1
    if (all(a == 0)) then
      print *, 'none'
    else if (sum(pack(a, a > 1)) > 3) then
      cycle
    else if (count(a > 0) == 2) then
      print *, 'two'
    end if
    print *, a
  end do
  select case (sum(a, a > 0))
  case (sum([0, 1]):product([1, 2]))
    print *, 'few', trips
  end select
end subroutine
