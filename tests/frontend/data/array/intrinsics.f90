! The transformational intrinsics, on sizes that are known only at run time.
program intrinsics
  integer :: n
  do n = 0, 4
    call reductions(n, 3, 1 + mod(n, 2))
    call shifts(n, 3, n - 3)
    call rearrangements(n, 3, 1 + mod(n, 2))
  end do
  call extremes(0.0)
  call transfers('abcdefghij', 3)
  call bits(-1234567, 89, 5)
  call inquiries(3, 0, reshape([(1.0 * n, n = 1, 12)], [3, 4]))
end program

subroutine reductions(n, m, d)
  integer :: n, m, d, i, k(n, m), cube(2, n, m)
  real(8) :: x(n, m)
  complex :: z(m)

  k = reshape([(mod(7 * i, 11) - 4, i = 1, n * m)], shape(k))
  cube = spread(k, 1, 2) * spread(spread([1, -2], 2, n), 3, m)
  x = k / 4d0
  z = [(cmplx(i, n), i = 1, m)]
  print *, sum(k), sum(k, 1), sum(k, dim=2), sum(k, k > 0), sum(k, d), sum(k, .false.)
  print *, product(x, 2, x /= 0), sum(cube, 2), sum(sum(cube, 3), 1), sum(z), dot_product(z, z * z)
  print *, any(k > 5), all(k > -4, 1), any(k > 2, 2), count(k > 0, d), count(k > 0, kind=8)
  print *, maxval(k), minval(k, 1), maxval(k, 2, k < 2), minval(abs(x - 1), d), maxval(x, x < 0)
  print *, maxloc(k), minloc(cube), maxloc(k, 1), minloc(x, 2), maxloc(abs(k), mask=k < 6)
  print *, maxloc(k / 4, back=.true.), minloc(k / 4, d, back=.true., kind=2), maxloc(k, k > 99)
  print *, findloc(k, 3), findloc(k / 3, 0, back=.true.), findloc(k > 0, .true., 2), findloc(x, 0.75, 1)
  print *, iall(k), iany(k, 1), iparity(k, 2, k > 0), parity(k > 0), parity(k > 0, 2)
  print '(*(f12.7))', norm2(x), norm2(x, 1), norm2(x * 1d200, 2) / 1d200
  print *, dot_product(k(:, 1), x(:, 2)), dot_product(k(:, 1) > 0, k(:, 2) > 0)
  print *, matmul(k, transpose(k)), matmul(transpose(x), k + 1), matmul(k, [1, 2, 3])
  print *, matmul(k(:, 1), k), matmul(k > 0, transpose(k < 0)), matmul(x, z)
  k = matmul(k, reshape([(i, i = 1, 9)], [3, 3]))
  cube(1, :, :) = matmul(k, transpose(reshape([(i, i = 1, 9)], [3, 3])))
  k(:, 2) = sum(k, 2)
  print *, k, cube
end subroutine

subroutine shifts(n, m, s)
  integer :: n, m, s, i, v(n), k(n, m), r(n, m)
  character(len=2) :: t(3)

  v = [(i, i = 1, n)]
  k = reshape([(i, i = 1, n * m)], [n, m])
  t = ['ab', 'cd', 'ef']
  print *, cshift(v, 1), cshift(v, -1), cshift(v, s), cshift(v, 7), cshift(cshift(v, -2), 1)
  r = cshift(k, 1) + 10 * cshift(k, -1) + 100 * cshift(k, 1, 2) + 1000 * cshift(k, -1, 2)
  print *, r
  r = cshift(k, s) + 100 * cshift(k, 2) - eoshift(k, -2, 5); print *, r
  r = eoshift(k, s, -1); print *, r
  r = eoshift(k, 1, dim=2) + 100 * eoshift(k, -1, v, 2); print *, r
  r = cshift(k, v, 2); print *, r
  r = eoshift(k, [-1, 0, 2], [7, 8, 9]); print *, r
  r = cshift(cshift(k, 1, 1), -1, 2); print *, r
  r(2:, :) = cshift(k(2:, :), [1, -1, 5], 1); print *, r
  v = cshift(v, 1) + eoshift(v, -1)
  print *, v, sum(k * cshift(k, 1)), maxloc(cshift(v, 2)), cshift(k, 1, 1 + mod(n, 2))
  print *, eoshift(t, s), '|', eoshift(t, 1, 'xy'), cshift(t, s)
end subroutine

subroutine rearrangements(n, m, d)
  integer :: n, m, d, i, j, k(n, m), order(2)
  integer, allocatable :: grown(:)

  k = reshape([((i - j, i = 1, n), j = 1, m)], [n, m])
  order = [d, 3 - d]
  print *, pack(k, k /= 0), pack(k, .true.), pack(k, k > 0, [(-i, i = 1, 8)])
  print *, unpack([(10 * i, i = 1, 12)], k < 0, k), unpack([1, 2], [.true., .false., .true.], 0)
  print *, spread(k, d, 2), spread(n, 1, m), shape(spread(k, 3, 0))
  print *, reshape(k, [m, n]), reshape(k, [m, n], order=[2, 1]), reshape(k, [n, m], order=order)
  print *, reshape(k, [4, 4], pad=[-7, -8, -9]), reshape(transpose(k), [n * m])
  print *, [k(:, 2), 5, (k(i, :), -i, i = 1, n)], [((j, j = 1, i), i = 1, n)]
  print *, [(pack(k(:, j), k(:, j) >= 0), j = 1, m)], [real :: n, 1, 2.5d0], size([integer ::])
  print *, [character(len=3) :: 'a', 'bcdef'], [(achar(96 + i), i = n, 1, -2)]
  grown = [integer ::]
  do i = 1, n
    grown = [i, grown, maxloc(k)]
  end do
  grown = pack(grown, grown /= 2)
  print *, grown, size(grown)
  call show(transpose(k), n * m)
  call show(cshift(k, 1), n * m)
  call show(k(:, [3, 1]), n * 2)
end subroutine

subroutine show(values, n)
  integer :: n, values(n)
  print *, values
end subroutine

subroutine extremes(zero)
  real :: zero, nan, inf, x(4)
  character(len=3) :: s(3)
  integer :: least(2)

  nan = zero / zero
  inf = 1 / zero
  x = [nan, -inf, nan, -inf]
  print *, maxval(x), maxloc(x), minval(x), minloc(-x), maxval(x(::2)), maxloc(x(::2))
  x = [nan, 2.0, -huge(x), 2.0]
  print *, maxval(x), maxloc(x), maxloc(x, x < 0), maxloc(x, back=.true.), maxval(x(:0)), minloc(x(:0))
  print *, maxval(reshape(x, [2, 2]), 2), minloc(reshape([nan, nan, x(1:2)], [2, 2]), 1)
  least = -huge(1)
  least = least - 1
  print *, maxloc(least), maxval(least), maxloc(least, [.false., .true.])
  s = ['dog', 'cat', 'eel']
  print *, maxval(s), minval(s), maxloc(s), max('ab', s(2), 'b'), min(s, 'd'), findloc(s, 'cat')
end subroutine

subroutine transfers(text, n)
  character(len=*) :: text
  integer :: n
  character(len=3) :: three(2)
  real(8) :: x

  x = 1.5d0
  print *, transfer(x, 1_8), transfer(x, [0]), transfer([1.0, 2.0], 0), transfer([1.0, 2.0], [0])
  print *, transfer(transfer(x, [0_1]), x), transfer([1.0, 2.0, 3.0, 4.0], [(0.0, 0.0)])
  print *, transfer(text, 0), transfer(text, 'x', n), '|', transfer(text(:6), three), size(transfer(text, [0]))
  print *, transfer(['a', 'b', 'c', 'd'], text(:n)), transfer(1684234849, 'wxyz')
  print *, len([text(:n), text(2:n + 1)]), [text(:n), text(2:n + 1)] // '.', spread(trim(text), 1, 2)
end subroutine

subroutine bits(i, j, n)
  integer :: i, j, n, k(2)
  real :: x

  print *, bge(i, j), bgt(j, i), ble(i, i), blt(j, i), dshiftl(i, j, n), dshiftr(i, j, n)
  print *, maskl(n), maskr(n, 8), maskl(0), maskr(32), merge_bits(i, j, 255), poppar(i), poppar(j)
  k = [i, j]
  call mvbits([j, i], 1, n, k, [0, 20])
  x = i / 7.0
  print *, k, rrspacing(x), set_exponent(x, n), is_iostat_end(-1), is_iostat_eor([-2, n])
  print *, index(['abcab', 'bbbbb'], 'ab', [.true., .false.]), scan('fortran', 'tr', back=.true., kind=8)
  print *, max(a1=i, a2=j, a3=n), ishftc(k, shift=2, size=n)
end subroutine

subroutine inquiries(n, none, a)
  integer :: n, none, d
  real :: a(-1:1, *), b(2:n, none:-4)

  do d = 1, 2
    print *, lbound(a, d), lbound(b, d), ubound(b, d), size(a(:, :n), d)
  end do
  print *, lbound(a), ubound(a, 1), lbound(b), ubound(b), shape(a(:, 2:3)), shape(n), rank(b), lbound(a(:, 2))
  print *, size(a(:, :2) + 1), ubound(a(::2, 2:4)), size(pack(a(:, 1), a(:, 1) > 1)), kind(sum(b))
  print *, storage_size(a), storage_size('abc'), sizeof(a(:, 1)), selected_char_kind('ascii')
end subroutine
