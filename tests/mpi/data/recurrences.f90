! Recurrences whose maps must not be trusted: each prints what gfortran's does.
program recurrences
  implicit none
  integer, parameter :: n = 4000
  double precision :: a(n), b(n), y(0:n), x, zero
  integer :: i, k, level(n), large
!HPF$ DISTRIBUTE y(BLOCK)
!HPF$ ALIGN (i) WITH y(i) :: a, b, level

  ! The terms cancel exactly, but the product of the coefficients is huge.
  a = 1.0625d0
  b = 1 - a
  x = 1
  do i = 1, n
    x = a(i)*x + b(i)
    y(i) = x
  end do
  print '(3es14.6)', y(n/2), y(n), x

  ! The product underflows and comes back.
  a = 1
  b = 0
  a(2100:2103) = 1d-100
  a(2200:2203) = 1d100
  y(0) = 1d140
  do i = 1, n
    y(i) = a(i)*y(i - 1) + b(i)
  end do
  print '(es14.6e3)', y(n)

  ! A NaN reaches just the elements after it; a running maximum passes over it.
  zero = b(1)
  a = 0.5d0
  b = 1
  b(1500) = zero/zero
  y(0) = 0
  do i = 1, n
    y(i) = a(i)*y(i - 1) + b(i)
  end do
  print *, count(y /= y)
  x = -1
  do i = 1, n
    if (b(i)*i > x) x = b(i)*i
    y(i) = x
  end do
  print '(3f8.1)', y(1500), y(1501), y(n)

  ! A stable filter of the second order, and a recurrence that is not linear.
  y(0:1) = 0
  do i = 2, n
    y(i) = 1.2d0*y(i - 1) - 0.5d0*y(i - 2) + sin(a(i)*i)
  end do
  x = 2
  do i = 1, n
    x = a(i)*(x + i/x)
  end do
  print '(3f12.6)', y(1001), y(n), x

  ! An INTEGER has no infinity for a floor to start from: with small terms, and with large ones.
  do large = 0, 1
    k = -2000000000*large
    do i = 1, n
      level(i) = mod(i, 7) - 4
    end do
    do i = 1, n
      k = max(k + level(i), level(i) - 2100000000*large)
      level(i) = k
    end do
    print *, level(1500), level(2700), level(3001), k
  end do
end program
