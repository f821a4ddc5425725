! Recurrences of every kind, which compare_recurrences.c runs.
! The comment on a loop names what its remark must hold.
subroutine fast(which, n, a, b, c, x, y, s, k)
  implicit none
  integer :: which, n, k, i, m
  real :: a(-9:*), b(-9:*), c(-9:*), x(-9:*), y(-9:*), s, t, u, v
  t = x(0)
  u = y(0)
  m = 0
  select case (which)
  case (1)
    do i = 1, n ! plan: vector threads cascade
      x(i) = x(i-1) + b(i)
    end do
  case (2)
    do i = 1, n ! plan: vector threads cyclic-reduction
      x(i) = a(i)*x(i-1) + b(i)
    end do
  case (3)
    do i = n, 1, -1 ! plan: vector cyclic-reduction
      x(i) = (x(i) - a(i)*x(i+1))/c(i)
    end do
  case (4)
    do i = 1, n ! plan: vector threads cyclic-reduction
      t = t + (1 - s)*(b(i) - t)
      y(i) = b(i) - t
    end do
  case (5)
    do i = n, 1, -1 ! plan: vector cyclic-reduction
      t = t*s + b(i)
    end do
  case (6)
    do i = 1, n ! plan: vector cyclic-reduction
      t = t*a(i) + b(i)
    end do
  case (7)
    do i = 1, n ! plan: vector threads cyclic-reduction
      x(i) = s*x(i-1) - 0.4*x(i-2) + b(i)
    end do
  case (8)
    do i = 1, n ! plan: vector cyclic-reduction
      v = s*t - u + b(i)
      u = t
      t = v
    end do
  case (9)
    do i = 1, n ! plan: vector threads cyclic-reduction
      v = a(i)*t/2 - u/4 + b(i)
      u = a(i)*u/2 + t/4
      t = v
      x(i) = t + u
    end do
  case (10)
    do i = 1, n ! plan: vector cyclic-reduction
      x(i) = a(i)*x(i-2) + b(i)
    end do
  case (11)
    do i = n, 1, -1 ! plan: vector cyclic-reduction
      x(i) = s*x(i+3) + b(i)
    end do
  case (12)
    do i = 1, n, 2 ! plan: vector cyclic-reduction
      x(i) = a(i)*x(i-2) + b(i)
    end do
  case (13)
    t = c(0)
    do i = 1, n ! plan: vector threads cyclic-reduction
      y(i) = a(i-1)/t
      t = c(i) - a(i)*y(i)
      x(i) = (x(i) - a(i)*x(i-1))/t
    end do
  case (14)
    do i = 1, n ! plan: vector threads cascade
      if (a(i) < -0.8) t = 0
      t = t + b(i)
      x(i) = t
    end do
  case (15)
    do i = 1, n ! plan: vector threads cascade
      if (a(i) > 0.5) t = b(i)
      x(i) = t
    end do
  case (16)
    do i = 1, n ! plan: vector threads cascade
      x(i) = t
      if (b(i) > t) t = b(i)
    end do
  case (17)
    do i = 1, n ! plan: vector threads cyclic-reduction
      t = t + b(i) - 0.1
      if (t < 0) t = 0
      x(i) = t
    end do
  case (18)
    do i = 1, n ! plan: vector threads cyclic-reduction
      t = s*t
      if (abs(b(i)) > t) t = abs(b(i))
      x(i) = t
    end do
  case (19)
    do i = 1, n ! plan: vector cascade
      t = t*(1 + a(i)/256)
      x(i) = t
    end do
  case (20)
    do i = 1, n ! plan: vector reduction
      t = t*(1 + a(i)/256)
    end do
  case (21)
    do i = 1, n ! plan: vector threads
      if (b(i) <= t) cycle
      t = b(i)
      m = i
    end do
  case (22)
    do i = 1, n ! plan: vector threads pack
      if (a(i) > 0) then
        m = m + 1
        x(m) = b(i)
      end if
    end do
  case (23)
    do i = 1, n ! plan: vector pack
      if (x(i) > 0) then
        m = m + 1
        x(m) = x(i)
      end if
    end do
  case (24)
    do i = 1, n ! plan: vector threads
      x(i) = x(i+3)*a(i) + b(i)
    end do
  case (25)
    do i = 1, n ! plan: vector threads
      x(i) = x(i+k)*a(i) + b(i)
    end do
  case (26)
    do i = 1, n ! plan: -scan
      v = b(i) - u
      u = ((t + v) - t) - v
      t = t + v
    end do
  case (27)
    do i = 1, n ! plan: threads -scan
      t = t*t/(1 + t*t) + b(i)
      x(i) = t
    end do
  case (28)
    do i = 1, n ! plan: vector threads cyclic-reduction
      if (a(i) > -0.5) t = s*t + b(i)
      x(i) = t
    end do
  case (29)
    k = n + 1
    do i = 1, n ! plan: vector pack -cascade
      if (a(i) > 0) then
        m = m + 1
        x(m) = b(i)
      else
        k = k - 1
        y(k) = b(i)
      end if
    end do
    m = m + k
  case (30)
    t = abs(t)
    do i = 1, n ! plan: vector cyclic-reduction
      t = (1 + s/8192)*t + abs(b(i))
      x(i) = t
    end do
  case (31)
    !GCC$ IVDEP
    do i = 1, n ! plan: vector -threads
      x(i) = x(i + int(c(i)))*a(i)
    end do
  case (32)
    ! With each kind of data the terms grow, until the last come close to overflow.
    do i = 1, n ! plan: vector scan
      m = max(m + int((y(i) - 0.5)*2.0**(3*k + 6)), -3)
      y(i) = iand(m, 1023)
    end do
  case (33)
    m = huge(m) - 9*k*k - 20
    do i = 1, n ! plan: vector scan
      m = m + 1 - int(c(i) - 1)
      if (y(i) > 0.9) m = min(m, int(y(i)*2.0**(23 + k)))
      y(i) = iand(m, 1023)
    end do
  end select
  y(-9) = t
  y(-8) = u
  k = m
end subroutine
