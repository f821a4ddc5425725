! Fortran 90 through the planner. All values are whole numbers, so that no rounding shows.
module shapes
  implicit none
  type particle
    real :: x, v
    integer :: cell
  end type
  type field
    real, allocatable :: d(:, :)
    real, pointer :: p(:) => null()
    real :: edge(40)
    integer :: n
    real :: total
  end type
  real, allocatable :: table(:), other(:)
  real, pointer :: hidden(:)
  type(field) :: kept_fields(2)
contains
  subroutine fill(a, seed)
    real :: a(:)
    integer :: seed, i
    do i = 1, size(a)
      a(i) = mod(i*seed, 11)
    end do
  end subroutine

  subroutine show(name, a)
    character(*) :: name
    real :: a(:)
    integer :: hash, i
    hash = 0
    do i = 1, size(a)
      hash = mod(31*hash + int(mod(a(i), 65536.)), 1000003)
    end do
    print *, name, size(a), hash
  end subroutine

  subroutine axpy(y, x, s)
    real :: y(:), x(:), s
    y = y + s*x ! plan: vector threads
  end subroutine

  subroutine smooth(new, old)
    real :: new(:, :), old(0:, 0:)
    integer :: i, j
    do j = 1, size(new, 2) ! plan: threads
      do i = 1, size(new, 1) ! plan: vector
        new(i, j) = old(i - 1, j) + old(i, j - 1) + old(i, j)
      end do
    end do
  end subroutine

  subroutine chain(a, b, c, total)
    real :: a(:), b(:), c(:), total
    real :: t(size(a))
    t = a - b ! plan: vector fuse scalarize
    c = t*t + a ! plan: vector fuse
    total = count(c > 9) ! plan: vector fuse
    total = total + maxval(c)
  end subroutine

  subroutine unfused(a, b, d)
    real :: a(:), b(:), d(:)
    b = 2*a ! plan: vector -fuse
    d = b(2:) - b(:size(b) - 1) ! plan: vector -fuse
  end subroutine

  subroutine kept(a, c)
    real :: a(:), c(:)
    real :: t(size(a))
    t = a + 1 ! plan: fuse -scalarize
    c = t*2
    c(1) = t(size(a))
  end subroutine

  subroutine tables()
    table = table + 1 ! plan: vector fuse
    other = table*2 ! plan: vector fuse
    table = other - table ! plan: vector fuse
  end subroutine

  subroutine shift(p, q, n)
    real, pointer :: p(:), q(:)
    integer :: n, i
    do i = 1, n ! plan: vector threads
      p(i) = mod(q(i) + i, 64.)
    end do
  end subroutine

  subroutine locals(n, offset)
    integer :: n, offset, i
    real, target :: a(n + 1), s
    real, pointer :: p(:), ps
    integer, target :: k
    integer, pointer :: pk
    call fill(a, 3)
    p => a(1 + offset:)
    do i = 1, n ! plan: vector
      p(i) = mod(a(i) + 1, 64.)
    end do
    ps => a(n/2 + 1)
    do i = 1, n ! plan: vector
      a(i) = mod(a(i) + ps, 64.)
    end do
    ps => s
    do i = 1, n
      s = a(i)
      a(i) = ps + 1
    end do
    pk => k
    k = 1
    pk = 2
    do i = 1, n - 1
      a(i + k - 1) = mod(a(i) + 3, 64.)
    end do
    hidden => a
    do i = 1, n
      a(i) = a(i) + peek(i)
    end do
    call show('locals', a)
  end subroutine

  real function peek(i)
    integer :: i
    peek = mod(hidden(max(i - 1, 1)), 7.)
  end function

  subroutine push(ps, dt)
    type(particle) :: ps(:)
    real :: dt
    integer :: i
    do i = 1, size(ps) ! plan: threads
      ps(i)%x = ps(i)%x + dt*ps(i)%v
      ps(i)%cell = int(ps(i)%x)
    end do
  end subroutine

  subroutine forces(n, ps, f)
    integer :: n, i
    type(particle) :: ps(n)
    real :: f(n)
    do i = 1, n ! plan: vector
      f(i) = aint(sqrt(ps(i)%x**2 + ps(i)%v**2)/(ps(i)%cell + 1))
    end do
  end subroutine

  subroutine tiles(fs, k, l)
    type(field) :: fs(:)
    integer :: k, l, i, j, t
    do j = 1, size(fs(k)%d, 2) ! plan: threads
      do i = 2, fs(k)%n ! plan: vector
        fs(k)%d(i, j) = mod(fs(l)%d(i - 1, j) + 1, 64.)
      end do
    end do
    do t = 1, size(fs) ! plan: -threads
      do i = 2, fs(t)%n ! plan: vector
        fs(t)%p(i) = mod(fs(1)%p(i - 1) + t, 64.)
      end do
    end do
    fs(k)%total = 0
    do i = 1, fs(l)%n ! plan: vector
      fs(k)%total = fs(k)%total + fs(l)%d(i, 1)
    end do
    do t = 1, size(fs)
      do i = 1, 40 ! plan: vector
        fs(t)%edge(i) = i + fs(t)%n
      end do
    end do
  end subroutine

  subroutine perhaps(a, f, w)
    real :: a(:)
    type(field), pointer :: f
    real, optional :: w(:)
    integer :: i
    do i = 1, size(a)
      if (associated(f)) a(i) = a(i) + f%edge(1) + f%n
    end do
    do i = 1, size(a) ! plan: vector
      a(i) = a(i) + 1
      if (present(w)) a(i) = a(i)*w(i)
    end do
  end subroutine

  subroutine never(a, f, n)
    real :: a(:, :)
    type(field), pointer :: f
    integer :: n, i, j
    do j = 1, n ! plan: threads
      do i = 1, f%n
        a(i, j) = f%d(i, j)
      end do
    end do
  end subroutine

  subroutine column(out, in)
    real :: out(:), in(:)
    real, allocatable :: copy(:)
    copy = in(size(in):1:-1)
    out = mod(out + copy, 64.)
  end subroutine

  subroutine columns(a, b, fs, n)
    integer :: n, j
    real :: a(:, :), b(n, 200), work(n)
    type(field) :: fs(:)
    do j = 1, size(a, 2) ! plan: threads
      call column(a(:, j), b(:, j))
    end do
    do j = 2, size(a, 2) ! plan: -threads
      call column(a(:, j), a(:, j - 1))
    end do
    do j = 1, size(a, 1) ! plan: threads
      call column(a(j, :), table(:size(a, 2)))
    end do
    do j = 1, size(a, 2) ! plan: threads privatize
      work = a(:, j) + 1
      call column(b(:, j), work)
    end do
    do j = 1, size(a, 2) ! plan: threads
      call column(b(:, j), fs(2)%edge(:n))
      call column(a(:, j), other)
    end do
  end subroutine

  real function behind(i)
    integer :: i
    real :: pad(2)
    pad = i
    behind = mod(kept_fields(1)%d(max(int(pad(1)) - 1, 1), 1), 7.)
  end function

  subroutine reached(n, k, ps, f)
    integer :: n, k, i
    type(particle) :: ps(*)
    type(field) :: own(2)
    real :: f(n)
    allocate (kept_fields(1)%d(n, 1), own(1)%p(n))
    kept_fields(1)%d = 1
    do i = 1, n ! plan: -threads
      kept_fields(k)%d(i, 1) = behind(i) + 1
    end do
    own(1)%p = 2
    do i = 1, n
      own(k)%p(i) = peek(1) + own(k)%p(i)
    end do
    do i = 1, n ! plan: threads
      ps(i)%v = f(i) + own(k)%p(i)
    end do
    call show('reached', [kept_fields(1)%d, ps(:n)%v])
    deallocate (kept_fields(1)%d, own(1)%p)
  end subroutine

  subroutine regrown(n)
    integer :: n, i, k
    real, allocatable :: a(:)
    allocate (a(1))
    a = 1
    do k = 1, 3
      deallocate (a)
      allocate (a(k:n + k))
      do i = lbound(a, 1), ubound(a, 1) ! plan: vector
        a(i) = i + size(a)
      end do
    end do
    call show('regrown', a)
  end subroutine
end module

program modern
  use shapes
  implicit none
  integer, parameter :: sizes(4) = [1, 9, 70, 30011]
  integer :: k
  do k = 1, size(sizes)
    call arrays(sizes(k))
    call structures(sizes(k))
  end do
  call passing()
contains
  subroutine passing()
    real :: a(30, 200), b(30, 200)
    type(field) :: fs(2)
    a = 3
    b = spread(table(:30), 2, 200)
    fs(2)%edge = table(:40)
    other = table(5:34)
    call columns(a, b, fs, 30)
    call columns(a(30:1:-1, :), b, fs, 30)
    call show('columns', [a, b])
  end subroutine

  subroutine arrays(n)
    integer :: n
    real, target :: a(2*n), b(2*n), c(2*n), g(n + 1, 6), h(n + 1, 6)
    real, pointer :: p(:), q(:)
    real :: total
    call fill(a, 3)
    call fill(b, 5)
    call axpy(a, b, 2.)
    call axpy(a(1::2), b(n:1:-1), 3.)
    call axpy(a(:0), b(:0), 3.)
    call show('axpy', a)
    g = spread(a(:n + 1), 2, 6)
    g(:, 3) = 1
    h = 0
    call smooth(h(2:, 2:), g)
    call smooth(g(2:, 5:1:-1), h)
    call smooth(h(:n, :2), g(:, 1:6:2))
    call show('smooth', [g, h])
    call chain(a, b, c, total)
    call chain(a(1::2), b(2::2), c(:n), total)
    call show('chain', [c, total])
    call unfused(a, b, c(2:))
    call kept(a, b)
    call show('apart', [b, c])
    table = a
    call tables()
    call tables()
    call show('tables', [table, other])
    p => a
    q => b
    call shift(p, q, n)
    p => a(2:)
    q => a
    call shift(p, q, n)
    p => a(2::2)
    call shift(p, q, n)
    call show('shift', a)
    call locals(n, 0)
    call locals(n, 1)
    call regrown(n)
  end subroutine

  subroutine structures(n)
    integer :: n, t
    type(particle) :: ps(n)
    type(field), target :: fs(3)
    type(field), pointer :: f
    real, target :: line(n + 3)
    real :: a(n), g(n, 4)
    call fill(ps%x, 3)
    call fill(ps%v, 4)
    call push(ps, 2.)
    call push(ps(n:1:-2), 1.)
    call forces(n, ps, a)
    call show('particles', [ps%x, a])
    call fill(line, 7)
    hidden => line
    call reached(n, 1, ps, a)
    do t = 1, 3
      allocate (fs(t)%d(n, 4))
      fs(t)%d = t
      fs(t)%p => line(t:)
      fs(t)%n = n
    end do
    call tiles(fs, 1, 2)
    call tiles(fs, 3, 3)
    call show('tiles', [fs(1)%d, fs(3)%d, line, fs(1)%total, fs(3)%total, fs(2)%edge])
    f => null()
    g = 0
    call perhaps(a, f)
    call never(g, f, 0)
    f => fs(3)
    call perhaps(a, f, line)
    call never(g, f, 4)
    call show('perhaps', [a, g])
  end subroutine
end program
