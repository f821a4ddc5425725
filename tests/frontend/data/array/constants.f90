! Arrays in initialization and specification expressions.
module tables
  integer, parameter :: primes(0:4) = [2, 3, 5, 7, 11], squares(*) = [(i * i, i = 1, 4)]
  integer, parameter :: grid(2, 3) = reshape([primes, 13], [2, 3], order=[2, 1])
  real(8), parameter :: waves(3) = [(sin(0.7d0 * i), i = 1, 3)], unit(3) = waves / sqrt(sum(waves**2))
  character(len=*), parameter :: names(3) = [character(len=5) :: 'one', 'two', 'three']
  integer, parameter :: kinds(2) = [4, 8], most = maxval(primes), count_odd = count(mod(primes, 2) == 1)
  integer :: mixed(count_odd) = pack(primes, primes > 2) - cshift(squares, 1)
end module

program constants
  use tables
  real(kinds(2)) :: x(most - size(primes)) = 1.5
  integer, parameter :: product_of(2, 2) = matmul(grid, transpose(grid)), sums(3) = sum(grid, 1)
  integer, parameter :: place(2) = maxloc(grid), moved(5) = eoshift(primes, -2, 9)
  integer, parameter :: growing(6) = [((j, j = 1, i), i = 1, 3)], word = transfer('abcd', 0)
  integer, parameter :: bits(6) = [ibits(255, 2, 3), ishftc(6, -1, 4), popcnt(-1), trailz(8), exponent(9.0), maskr(3)]
  integer, parameter :: found(4) = [index('abab', 'ab', .true.), scan('xyz', 'zy'), verify('aab', 'a'), len_trim(names(2))]
  real, parameter :: parts(4) = [fraction(9.0), spacing(1.0), nearest(1.0, -1.0), rrspacing(3.0)]
  character(len=4), parameter :: sides(2) = [adjustl('  ab'), adjustr('cd  ')], letters = transfer(word, 'wxyz')
  logical :: flags(5) = primes > 4 .and. .not. btest(primes, 1)
  integer :: unpacked(3) = unpack([8, 9], [.true., .false., .true.], -1), none(0) = 1

  print *, primes, squares, grid, waves, unit, names, most, mixed, kind(x), x
  print *, product_of, sums, place, moved, growing, word, bits, found, parts, sides, letters, flags
  print *, unpacked, size(none), names(2)(2:), lbound(primes), [(cos(1.1 * i), i = 1, 3)]
  call sized([2, 3, 4], grid)
contains
  subroutine sized(n, a)
    integer, intent(in) :: n(3), a(n(1), n(2))
    real :: b(sum(n), product(shape(a))), c(maxval(n(2:)):count(n > 2) + 9), d(size(a(:, 2:)))
    character(len=dot_product(n, [1, 0, 1])) :: text

    print *, shape(b), lbound(c), ubound(c), size(d), len(text)
  end subroutine
end program
