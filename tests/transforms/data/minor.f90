subroutine clean_up(n, x, y)
  real x(*), y(*)
  m = mod(n, 4)
  do i = 1, m ! plan: -vector -threads
    x(i) = 0
  end do
  k = mod(n, 1000)
  do i = 1, k ! plan: vector
    y(i) = 0
  end do
end

subroutine strides(n, m, a, x, inc, y, s)
  real a(n,m), x(*), y(m)
  if (inc == 1) then
    do i = 1, n ! plan: vector
      s = s + x(i)
    end do
  else
    t = 0
    do i = 1, n ! plan: vector
      t = t + x(i*inc)
    end do
    do j = 1, m ! plan: -threads
      do i = 1, n ! plan: -vector
        y(j) = y(j) + t*a(i,j)*x(i*inc)
      end do
    end do
  end if
end

subroutine only_strided(n, m, a, x, inc, y)
  real a(n,m), x(*), y(m)
  do j = 1, m ! plan: threads
    do i = 1, n
      y(j) = y(j) + a(i,j)*x(i*inc)
    end do
  end do
end

subroutine columns(n, a, b, x)
  real a(n,n), b(n,n), x(n)
  do j = 1, n
    call unknown
    do i = 1, n ! plan: vector -threads
      a(i,j) = 2*a(i,j)
    end do
    do i = 1, j ! plan: vector -threads
      x(i) = 2*x(i)
    end do
    do i = 1, n ! plan: vector threads
      x(i) = x(i) + 1
    end do
    do k = 1, n
      do i = 1, n
        b(i,k) = b(i,k) + a(i,j)
      end do
    end do
  end do
end
