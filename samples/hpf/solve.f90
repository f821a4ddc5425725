! Solves A x = b by ScaLAPACK's PDGESV. doall fills in the descriptors and the grid. A has the
! square blocks that the library needs; b has not, so it is moved there and back.
program solve
  implicit none
  integer, parameter :: n = 50
  double precision :: a(n, n), b(n)
  integer :: pivots(n), desca(9), descb(9), info, i, j
!HPF$ DISTRIBUTE a(CYCLIC(8), CYCLIC(8))
!HPF$ DISTRIBUTE b(BLOCK)

  forall (i = 1:n, j = 1:n) a(i, j) = 1d0/(i + 2*j) + merge(2, 0, i + j == n + 1)

  ! The solution is 1, 2, ..., n.
  b = 0
  do j = 1, n
    do i = 1, n
      b(i) = b(i) + a(i, j)*j
    end do
  end do

  call pdgesv(n, 1, a, 1, 1, desca, pivots, b, 1, 1, descb, info)

  print '(a, i2)', 'info', info
  print '(a, 4i4)', 'first pivots', pivots(1:4)
  print '(a, 3f12.7)', 'x', b(1), b(n/2), b(n)
end program
