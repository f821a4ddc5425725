! The locality of DO CONCURRENT.
program locality
  implicit none
  integer :: i, a(40), t, base, total, pair(2)

  t = -1
  base = 100
  total = 0
  pair = 9
  do concurrent (i = 1:40) local(t, pair) local_init(base) shared(a) reduce(+:total)
    t = i*i
    pair = [t, i]
    base = base + sum(pair)
    a(i) = base
    total = total + t
  end do
  print '(7i8)', t, pair, base, total, a(1), a(40)
end program
