! Nests for the planner. A comment `plan:` after a DO statement lists words that its remark must
! have among its plan and its transforms; `-word` is one that it must not have.
! Each routine works on matrices of LD by LD, of which N by M, or N by N, are in use.

subroutine columns(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), t
  do j = 1, m ! plan: threads distribute
    do i = 1, n
      c(i,j) = x(1)*c(i,j)
    end do
    do l = n, 1, -1 ! plan: tile
      t = y(1)*b(l,j)
      do i = 1, n ! plan: vector
        c(i,j) = c(i,j) + t*a(i,l)
      end do
    end do
  end do
end

subroutine textbook(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), s
  do i = 1, n ! plan: threads vector pack
    do j = 1, m
      s = 0
      do k = 1, n ! plan: -scan
        s = s + a(i,k)*b(j,k)
      end do
      c(i,j) = s
    end do
  end do
end

subroutine dots(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), s
  do j = 1, n ! plan: threads tile pack
    do i = j, n ! plan: vector
      s = 0
      do k = 1, m
        s = s + a(k,i)*b(k,j)
      end do
      c(i,j) = s + x(1)*c(i,j)
    end do
  end do
end

subroutine guarded(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), t
  b(2,1) = 0
  do j = 1, n ! plan: threads pack
    do l = 1, m
      if (b(j,l) /= 0) then
        t = x(1)*b(j,l)
        do i = 1, j
          c(i,j) = c(i,j) + t*a(i+1,l)
        end do
      end if
    end do
  end do
end

subroutine factor(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), r
  do k = 1, n
    a(k,k) = a(k,k) + n
  end do
  do k = 1, n - 1 ! plan: tile pack -threads
    r = 1/a(k,k)
    do i = k + 1, n
      a(i,k) = a(i,k)*r
    end do
    do j = k + 1, n ! plan: split threads
      do i = k + 1, n ! plan: split vector
        a(i,j) = a(i,j) - a(i,k)*a(k,j)
      end do
    end do
  end do
end

subroutine backward(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do j = 1, m ! plan: threads pack
    do k = n, 1, -1
      b(k,j) = b(k,j)/(a(k,k) + n)
      do i = 1, k - 1
        b(i,j) = b(i,j) - b(k,j)*a(i,k)
      end do
    end do
  end do
end

! Sums that start at the diagonal; the last one's terms depend on the total so far.
subroutine turned(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), t
  do j = 1, m ! plan: threads pack
    do i = n, 1, -1
      t = b(i,j)
      do k = i + 1, n ! plan: reverse
        t = t - a(k,i)*b(k,j)
      end do
      b(i,j) = t/(a(i,i) + n + 1)
    end do
  end do
  do j = n, 1, -1 ! plan: pack
    do k = j + 1, n ! plan: reverse
      if (a(k,j) /= 0) then
        do i = 1, m
          c(i,j) = c(i,j) - a(k,j)*c(i,k)
        end do
      end if
    end do
    do i = 1, m
      c(i,j) = c(i,j)/(n + 1)
    end do
  end do
  do j = n, 1, -1
    do k = j + 1, n ! plan: -reverse
      do i = 1, m
        c(i,j) = c(i,j) - a(k,j)*c(i,k)*cos(c(i,j))/n
      end do
    end do
  end do
end

! The results go to every INC-th element: forwards, backwards, and all to one.
subroutine spaced(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do inc = -2, 2
    call products(ld, n, m, a, x, c, 2*m + 1, inc)
  end do
end

subroutine products(ld, n, m, a, x, y, ky, inc)
  double precision a(ld,*), x(*), y(*), t
  jy = ky
  do j = 1, m ! plan: threads -scan
    t = 0
    do i = 1, n
      t = t + a(i,j)*x(i)
    end do
    y(jy) = 0.5d0*y(jy) + t
    jy = jy + inc
  end do
end

! The division may make the guard false, so the guard is kept for the inner loop.
subroutine sparse(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  b(1,2) = 0
  do j = 1, m ! plan: threads tile interchange pack
    do k = 1, n
      if (b(k,j) /= 0) then
        b(k,j) = b(k,j)/(a(k,k) + n)
        do i = k + 1, n ! plan: vector
          b(i,j) = b(i,j) - b(k,j)*a(i,k)
        end do
      end if
    end do
  end do
end

! The row that a trip reads is one that other trips write.
subroutine shortest(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do k = 1, n ! plan: -pack -threads
    do j = 1, n ! plan: -threads
      do i = 1, n
        a(i,j) = min(a(i,j), abs(a(i,k)) + 0.25d0*a(k,j))
      end do
    end do
  end do
end

subroutine rowsums(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), s, t
  do i = 1, n ! plan: threads interchange vector
    s = 0
    t = 1
    do j = 1, m ! plan: jam -scan
      s = s + a(i,j)*x(j)
      t = t + b(i,j)
    end do
    y(i) = y(i) + s*t
  end do
end

! Interchange would reverse the dependence.
subroutine slanted(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do i = 2, n ! plan: -interchange
    do j = 1, m - 1
      a(i,j) = 0.5d0*a(i-1,j+1) + b(i,j)
    end do
  end do
end

subroutine triangle(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do i = 1, n ! plan: interchange
    do j = i + 2, m
      a(i,j) = a(i,j-1)*0.5d0 + b(i,j)
    end do
  end do
  x(1) = i
  if (n > 0) x(2) = j
end

! Triangles whose trips are jammed: a substitution, and a product with a symmetric matrix.
subroutine corners(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), s, t
  do j = 1, n ! plan: jam
    t = x(j)/(a(j,j) + n + 2)
    x(j) = t
    do i = j + 1, n ! plan: vector
      x(i) = x(i) - t*a(i,j)
    end do
  end do
  do j = 1, m ! plan: jam
    s = 0
    do i = 1, j - 1 ! plan: vector
      y(i) = y(i) + c(j,1)*b(i,j)
      s = s + b(i,j)*c(i,1)
    end do
    y(j) = y(j) + s
  end do
end

subroutine transposed(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do j = 1, m ! plan: vector tile
    do i = 1, n ! plan: threads jam
      b(j,i) = a(i,j)
    end do
  end do
end

! Blocks of four elements, with one more that fills none.
subroutine singles(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  real p(ld,ld), q(ld,ld)
  p = real(a(:,1:ld))
  q = 0
  do i = 1, n ! plan: jam
    do j = 1, m ! plan: vector
      q(j,i) = p(i,j) - 2*p(i+1,j)
    end do
  end do
  c(:,1:ld) = q
  do j = 1, m
    do i = 2, n, 2 ! plan: vector
      b(i,j) = sqrt(abs(a(i,j) + a(i+2,j)))
    end do
  end do
end

subroutine eliminate(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), f
  do k = 1, n
    a(k,k) = a(k,k) + n + 1
    b(k,k) = b(k,k) + n + 1
  end do
  do k = 1, n - 1 ! plan: pack
    do i = k + 1, n
      f = a(i,k)/a(k,k)
      do j = k + 1, n
        a(i,j) = a(i,j) - f*a(k,j)
      end do
      a(i,k) = f
    end do
  end do
  do j = 1, n ! plan: pack
    do k = 1, j - 1
      do i = j, n ! plan: threads
        b(i,j) = b(i,j) - b(i,k)*b(j,k)
      end do
    end do
    b(j,j) = sqrt(b(j,j))
    do i = j + 1, n
      b(i,j) = b(i,j)/b(j,j)
    end do
  end do
  do j = 1, n
    do k = 1, m
      do i = j, n ! plan: split
        c(i,j) = c(i,j) + a(i,k)*b(j,k)*y(i-j+1)
      end do
    end do
  end do
end

! The guard's operand changes under it, and the temporary does after the inner loop.
subroutine solves(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), t
  do k = 1, n
    a(k,k) = a(k,k) + n + 1
    b(k,2) = 0
  end do
  c(2,1) = 0
  do j = 1, m ! plan: threads pack
    do k = n, 1, -1
      if (b(k,j) /= 0) then
        b(k,j) = b(k,j)/a(k,k)
        do i = 1, k - 1
          b(i,j) = b(i,j) - b(k,j)*a(i,k)
        end do
      end if
    end do
  end do
  do j = 1, m ! plan: threads pack
    do k = 1, n
      if (c(k,j) /= 0) then
        t = x(1)*c(k,j)
        do i = 1, k - 1
          c(i,j) = c(i,j) + t*a(i,k)
        end do
        if (m > 3) t = t*a(k,k)
        c(k,j) = t
      end if
    end do
  end do
end

! Time loops that no tile can hold: one tests for convergence, and one needs whole sums.
subroutine iterate(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), change, scale
  scale = 1
  do it = 1, 9 ! plan: team
    change = 0
    do j = 2, m ! plan: threads scan
      do i = 2, n
        b(i,j) = scale*(a(i-1,j) + a(i+1,j) + a(i,j-1) + a(i,j+1))/4
        change = max(change, abs(b(i,j) - a(i,j)))
      end do
    end do
    scale = scale*0.99d0 + a(2,2)/1000
    do j = 2, m ! plan: threads
      do i = 2, n
        a(i,j) = b(i,j)
      end do
    end do
    a(1,2) = a(2,2)
    do j = 2, m ! plan: threads
      do i = 2, n
        c(i,j) = c(i,j) + a(i-1,j)
      end do
    end do
    if (change < 0.7d0) exit
  end do
  x(1) = it + scale
  call power(ld*ld, b, c)
end

subroutine power(n, u, v)
  double precision u(n), v(n), top
  do it = 1, 4 ! plan: team
    top = 0
    do i = 2, n - 1 ! plan: threads
      v(i) = exp(u(i-1)/9) + u(i+1)
      top = max(top, abs(v(i)))
    end do
    do i = 2, n - 1 ! plan: threads
      u(i) = sqrt(abs(v(i)))/top
    end do
  end do
end

! Both loops carry dependences.
subroutine waves(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), w(2), t, s
  s = 0
  do j = 2, m ! plan: threads wavefront scan
    do i = 2, n
      t = sin(a(i-1,j) + a(i,j-1))/2 - a(i,j)
      a(i,j) = a(i,j) + t
      s = s + t*t
    end do
  end do
  do j = m, 1, -1 ! plan: threads wavefront privatize
    do i = n, 1, -1
      w(1) = b(i+1,j)/(2 + c(i,j))
      w(2) = b(i,j+1)/(3 + w(1)**2)
      b(i,j) = w(1)/2 + w(2)
    end do
  end do
  do j = 2, m ! plan: -threads
    do i = 2, n
      c(i,j) = sin(c(i-1,j) + c(i+1,j-1))/2
    end do
  end do
  x(1) = s
end

subroutine both_ways(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), t
  do j = 1, n ! plan: threads scan
    t = 0
    do i = 1, j - 1 ! plan: vector
      y(i) = y(i) + x(j)*sqrt(abs(a(i,j)))
      t = t + a(i,j)*x(i)
    end do
    y(j) = y(j) + t
  end do
  do j = 1, n ! plan: threads scan
    t = 0
    do i = 1, n
      t = t + exp(a(i,j))
    end do
    do k = 1, 2
      do i = 0, m/8
        if (i > 0) c(2*i,k) = c(2*i,k) - t*b(i,j)
      end do
    end do
  end do
end

subroutine pairs(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), f, d
  do i = 1, n ! plan: threads vector
    f = 0
    do j = 1, m ! plan: -scan
      d = x(j) - x(i)
      f = f + d/(d*d + 1)
    end do
    y(i) = f
  end do
end

! The inner loop overwrites an element that was loaded before it, and reads that again.
subroutine reread(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do i = 1, n ! plan: vector
    if (c(i,2) > -0.5d0) then
      do j = 1, m
        c(i,j) = c(i,j) + 0.5d0*x(j)*c(i,2)
      end do
    end if
  end do
end

subroutine mask(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), s
  do j = 2, m - 1 ! plan: threads jam
    do i = 2, n - 1 ! plan: vector
      s = 0
      do l = -1, 1 ! plan: unroll
        do k = -1, 1
          s = s + c(k+2,l+2)*a(i-k,j-l)
        end do
      end do
      b(i,j) = s
    end do
  end do
end

subroutine jacobi(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do it = 1, m/3 ! plan: threads wavefront
    do i = 1, n
      a(i,1) = x(it)
    end do
    do j = 2, n - 1
      do i = 2, n - 1 ! plan: vector
        b(i,j) = 0.25d0*(a(i-1,j) + a(i+1,j) + a(i,j-1) + a(i,j+1))
      end do
    end do
    do j = 2, n - 1
      do i = 2, n - 1
        a(i,j) = b(i,j)
      end do
    end do
  end do
end

subroutine seidel(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do it = 1, m/9 ! plan: threads wavefront
    do j = 2, n - 2
      do i = 2, n - 1
        a(i,j) = 0.25d0*(a(i-1,j) + a(i+1,j+2) + a(i,j-1) + b(i,j))
      end do
    end do
  end do
end

subroutine totals(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), top, s
  integer counts(0:9), negatives
  do k = 0, 9
    counts(k) = 0
  end do
  negatives = 0
  top = -9
  do j = 1, m ! plan: threads scan
    do i = 1, n
      k = int(4*a(i,j) + 5)
      counts(k) = counts(k) + 1
      if (b(i,j) < 0) negatives = negatives + 1
    end do
  end do
  s = 0
  do j = 1, m ! plan: threads scan
    do i = 1, n
      s = s + a(i,j)*b(i,j)
      if (c(i,j) > top) top = c(i,j)
    end do
  end do
  x(1) = s + top + negatives + counts(2) - 2*counts(7)
end

subroutine pencils(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), w(400), t
  t = 0
  do j = 1, m ! plan: threads privatize
    t = y(j)
    do i = 1, n
      w(i) = x(i)*a(i,j)
    end do
    do i = 1, n
      c(i,j) = w(n+1-i) - t*b(i,j)
    end do
  end do
  x(1) = t
end

subroutine applied(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*), w(400), s
  do j = 1, m ! plan: threads expand pack
    do i = 1, n
      w(i) = x(i)*a(i,j)
    end do
    do i = 1, n
      s = 0
      do l = 1, n
        s = s + b(l,i)*w(l)
      end do
      c(i,j) = s
    end do
  end do
end

! The work array is an argument, so its last values are the caller's to read.
subroutine workspace(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do j = 1, m ! plan: threads peel privatize
    do i = 1, n
      y(i) = x(i)*a(i,j)
    end do
    do i = 1, n
      c(i,j) = y(n+1-i) - y(i)*b(i,j)
    end do
  end do
end

subroutine fused(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  do j = 1, m
    do i = 1, n ! plan: fuse vector
      a(i,j) = a(i,j) + x(i)
    end do
    do k = 1, n
      b(k,j) = a(k,j)*y(k)
    end do
    do i = 1, n ! plan: -fuse
      c(i,j) = b(i+1,j) + b(i,j)
    end do
  end do
end

subroutine linear(ld, n, m, a, b, c, x, y)
  double precision a(*), b(*), c(*), x(*), y(*)
  do j = 1, m ! plan: threads
    do i = 1, n ! plan: vector
      c(i+(j-1)*ld) = c(i+(j-1)*ld) + x(i)*y(j)
    end do
  end do
end

subroutine update(ld, n, m, a, b, c)
  double precision a(ld,*), b(ld,*), c(ld,*)
  do j = 1, m
    do i = 1, n
      c(i,j) = 0.5d0*a(i,j) + b(1,j)
    end do
  end do
end

subroutine gather(n, index, from, to, scale)
  double precision from(1), to(1), scale
  integer index(n)
  do i = 1, n
    to(i) = scale*from(index(i)) + 1
  end do
end

! It has so many arguments that they are tested as a list.
subroutine mix(n, p, q, r, s, t, u, v)
  double precision p(n), q(n), r(n), s(n), t(n), u(n), v(n)
  do i = 1, n ! plan: vector
    p(i) = s(i) - t(i)
    q(i) = u(i) + v(i)
    r(i) = p(i) - q(i)
  end do
end

! Arguments that overlap, in each way that a test has to catch, and blocks that only interleave.
subroutine overlaps(ld, n, m, a, b, c, x, y)
  double precision a(ld,*), b(ld,*), c(ld,*), x(*), y(*)
  integer index(400)
  call update(ld, n, m, a(1,1), b, a(2,1))
  call update(ld, n, m, a(1,1), b, a(1,2))
  call update(ld, n/2, m, c(1,1), c(n/2+1,1), c(n/2+2,1))
  call update(ld, n/2, m, c(1,1), c(n/2+2,1), c(n/2+1,1))
  do i = 1, n
    index(i) = ld + max(i - 1, 1)
  end do
  call gather(n, index, b, b(1,2), x(1))
  call gather(n, index, a, y, y(2))
  call mix(n, a(1,1), a(1,2), a(1,3), b(1,1), b(2,1), b(1,1), y)
  call mix(n, a(1,1), a(1,2), a(2,2), b(1,1), b(1,2), b(1,3), y)
  call mix(n, a(1,1), a(1,2), c(2,1), b(1,1), b(1,2), b(1,3), c(1,1))
  call mix(n, c(2,2), a(1,2), a(1,3), c(1,2), b(1,2), b(1,3), y)
end

program nests
  external columns, textbook, dots, guarded, factor, backward, shortest, rowsums, slanted, triangle
  external transposed, pairs, mask, jacobi, seidel, totals, pencils, workspace, fused, linear
  external overlaps, applied, sparse, reread, both_ways, singles, eliminate, solves, iterate, waves
  external corners, turned, spaced
  call try('turned', turned)
  call try('spaced', spaced)
  call try('columns', columns)
  call try('corners', corners)
  call try('textbook', textbook)
  call try('dots', dots)
  call try('guarded', guarded)
  call try('factor', factor)
  call try('backward', backward)
  call try('sparse', sparse)
  call try('shortest', shortest)
  call try('rowsums', rowsums)
  call try('slanted', slanted)
  call try('triangle', triangle)
  call try('transposed', transposed)
  call try('both_ways', both_ways)
  call try('singles', singles)
  call try('eliminate', eliminate)
  call try('solves', solves)
  call try('iterate', iterate)
  call try('waves', waves)
  call try('pairs', pairs)
  call try('reread', reread)
  call try('mask', mask)
  call try('jacobi', jacobi)
  call try('seidel', seidel)
  call try('totals', totals)
  call try('pencils', pencils)
  call try('applied', applied)
  call try('workspace', workspace)
  call try('fused', fused)
  call try('linear', linear)
  call try('overlaps', overlaps)
end

! Prints, for each size, a weighted sum of all the arrays and a hash of their bits.
subroutine try(name, routine)
  character*(*) name
  external routine
  parameter (most = 290)
  double precision v(3*most*most + 2*most), total
  integer halves(2*(3*most*most + 2*most)), sizes(2,8)
  integer*8 hash, seed
  equivalence (v, halves)
  save v
  data sizes /0,3, 5,0, 1,1, 3,7, 9,2, 26,13, 67,53, 283,141/
  do k = 1, 8
    n = sizes(1,k)
    m = sizes(2,k)
    ld = max(n, m) + 4
    l = ld*ld
    seed = k
    do i = 1, 3*l + 2*ld
      seed = mod(seed*48271 + 11, 2147483647_8)
      v(i) = (seed - 1073741823.5d0)/1073741824
    end do
    call routine(ld, n, m, v(1), v(l+1), v(2*l+1), v(3*l+1), v(3*l+ld+1))
    total = 0
    hash = 0
    do i = 1, 3*l + 2*ld
      total = total + abs(v(i))*(1 + mod(i, 7))
      hash = mod(hash*31 + halves(2*i-1) + 7_8*halves(2*i), 2147483647_8)
    end do
    write (*, '(a, 2i4, es24.15, i12)') name, n, m, total, hash
  end do
end
