! Each check prints what any number of threads must agree on.
program constructs
  implicit none
  include 'omp_lib.h'
  integer, parameter :: n = 1003
  integer :: compiled = 0
  double precision :: a(n), b(n)
  interface
    subroutine objects(shaped)
      double precision :: shaped(:)
    end subroutine
  end interface
  !$ compiled = 1 + &
  !$& 1
  print *, 'conditional', compiled
  call loops(n, a, b)
  call schedules(n, 7)
  call collapsed(5, 3, 4)
  call reductions(n, a)
  call copies(n)
  call blocks()
  call atomics(n)
  call orphans(n, a)
  call own_blocks()
  call searches(n, a)
  call objects(a)
  call library()
end program

subroutine loops(n, a, b)
  integer :: n, i, j, k, owner(n), team
  double precision :: a(n), b(n), t, work(n)
  integer, external :: omp_get_thread_num, omp_get_num_threads
  t = -1
  i = -5
  !$omp parallel do private(t) &
  !$omp& shared(a, b) if (n > 10)
  do i = 1, n
    t = mod(i*7, 13)
    a(i) = t + 1
    b(i) = 2*t
  end do
  !$omp end parallel do
  print *, 'loops', sum(a), sum(b), t, i
  !$omp parallel default(private) shared(a, b, n)
  !$omp do
  do 10 j = n, 1, -3
    do k = 1, 20
      work(k) = a(j)*k
    end do
    if (mod(j, 5) == 0) goto 10
    b(j) = sum(work(1:20))
10 continue
  !$omp end parallel
  !$omp parallel do simd
  do i = 1, n
    a(i) = a(i) + b(i)
  end do
  !$omp simd reduction(+:t)
  do i = 1, n
    t = t + a(i)
  end do
  !$omp parallel workshare
  b = a - b
  !$omp end parallel workshare
  !$omp parallel
  !$omp workshare
  a = b + 1
  !$omp end workshare
  !$omp do
  do i = 1, n
    owner(i) = omp_get_thread_num()
  end do
  !$omp end do nowait
  !$omp master
  team = omp_get_num_threads()
  !$omp end master
  !$omp end parallel
  print *, 'loops', sum(a), sum(b), t, owner(1), team - owner(n), all(owner(2:) >= owner(:n-1))
end subroutine

subroutine schedules(n, chunk)
  integer :: n, chunk, i, hits(n), turns, wrong
  integer, external :: omp_get_thread_num, omp_get_num_threads
  hits = 0
  turns = 0
  wrong = 0
  !$omp parallel
  !$omp do schedule(static, chunk) reduction(+:wrong)
  do i = 1, n
    if (mod((i - 1)/chunk, omp_get_num_threads()) /= omp_get_thread_num()) wrong = wrong + 1
  end do
  !$omp do schedule(dynamic)
  do i = 2, n, 2
    hits(i) = hits(i) + i
  end do
  !$omp do schedule(guided, 16)
  do i = n, 1, -1
    hits(i) = hits(i)*2 + 1
  end do
  !$omp do schedule(runtime)
  do i = 1, 0
    hits(i) = -1
  end do
  !$omp do ordered schedule(dynamic, 2)
  do i = 1, 40
    !$omp ordered
    turns = mod(turns*31 + i, 100003)
    !$omp end ordered
  end do
  !$omp end parallel
  print *, 'schedules', sum(hits), turns, wrong
end subroutine

subroutine collapsed(l, m, n)
  integer :: l, m, n, i, j, k, grid(l, -m:m, n), last
  grid = 0
  !$omp parallel do collapse(3) lastprivate(last)
  do k = n, 1, -1
    do j = -m, m, 2
      do i = 1, l
        last = i + 10*j + 100*k
        grid(i, j, k) = grid(i, j, k) + last
      end do
    end do
  end do
  !$omp parallel do collapse(2) schedule(dynamic, 3)
  do k = 1, n
    do j = -m, m
      grid(1, j, k) = grid(1, j, k)*3 + j
    end do
  end do
  !$omp parallel do collapse(2)
  do k = 1, n
    do j = m, 0
      grid(1, j, k) = 0
    end do
  end do
  print *, 'collapsed', sum(grid), sum(grid(1, :, 2)), last
end subroutine

subroutine reductions(n, a)
  integer :: n, i, low, bits, either, parity, bins(0:4), product
  double precision :: a(n), total, high, rest
  complex :: z
  logical :: every, some, even
  common /sums/ total
  total = 5
  rest = 1
  high = -3
  low = 2000
  bits = -1
  either = 0
  parity = 0
  product = 1
  bins = 1
  z = (1, 1)
  every = .true.
  some = .false.
  even = .true.
  !$omp parallel do reduction(+:total, bins, z) reduction(-:rest) reduction(max:high) &
  !$omp reduction(min:low), reduction(iand:bits) reduction(ior:either) reduction(ieor:parity) &
  !$omp reduction(.and.:every) reduction(.or.:some) reduction(.eqv.:even) reduction(*:product)
  do i = 1, n
    total = total + a(i)
    rest = rest - a(i)
    high = max(high, -a(i))
    low = min(low, i + 4)
    bits = iand(bits, ior(i, 6))
    either = ior(either, i)
    parity = ieor(parity, i)
    bins(mod(i, 5)) = bins(mod(i, 5)) + i
    z = z + cmplx(1, i)
    every = every .and. a(i) > 0
    some = some .or. i == 900
    even = even .eqv. i > 3
    if (mod(i, 100) == 0) product = product*2
  end do
  print *, 'reductions', total, rest, high, low, bits, either, parity, bins, z, every, some, &
    even, product
end subroutine

subroutine copies(n)
  integer :: n, i, seed, table(n), total
  character(4) :: word
  seed = 3
  word = 'abcd'
  table = 2
  total = 0
  !$omp parallel firstprivate(seed, table, word) reduction(+:total)
  seed = seed + 1
  table(n) = 5
  word(1:1) = 'x'
  !$omp single
  total = total + seed + sum(table) + index(word, 'xbc')
  !$omp end single nowait
  !$omp end parallel
  print *, 'copies', seed, sum(table), word, total
  !$omp parallel do firstprivate(table) lastprivate(table, i)
  do i = 1, 20, 3
    table(1) = i
  end do
  print *, 'copies', sum(table), i
end subroutine

subroutine blocks()
  integer :: first, second, third, count, team, k
  integer, external :: omp_get_num_threads
  count = 0
  !$omp parallel sections lastprivate(k)
  first = 1
  k = 1
  !$omp section
  second = 2
  k = 2
  !$omp section
  third = 3
  k = 3
  !$omp end parallel sections
  !$omp parallel num_threads(third)
  !$omp critical (counting)
  count = count + 1
  if (count > 0) goto 10
  count = -100
10 continue
  !$omp end critical (counting)
  !$omp barrier
  !$omp single
  team = omp_get_num_threads()
  second = count
  !$omp end single
  !$omp flush (count)
  !$omp end parallel
  print *, 'blocks', first, second, third, k, team
end subroutine

subroutine atomics(n)
  integer :: n, i, count, most, next, ticket, tickets(n), bins(3), seen
  double precision :: total
  complex(8) :: z
  integer, external :: doubled
  count = 0
  most = 0
  next = 0
  total = 0
  bins = 0
  z = 0
  !$omp parallel do private(ticket, seen)
  do i = 1, n
    !$omp atomic
    count = count + 1
    !$omp atomic update
    total = doubled(i) + total
    !$omp end atomic
    !$omp atomic
    most = max(most, i)
    !$omp atomic
    bins(mod(i, 3) + 1) = bins(mod(i, 3) + 1) - i
    !$omp atomic
    z = z + 1
    !$omp atomic capture
    next = next + 1
    ticket = next
    !$omp end atomic
    !$omp atomic read
    seen = next
    !$omp atomic write
    tickets(ticket) = min(seen, ticket)
  end do
  print *, 'atomics', count, total, most, bins, z, sum(tickets)
end subroutine

integer function doubled(i)
  doubled = 2*i
end function

subroutine orphans(n, a)
  double precision :: a(n), total
  total = 0
  !$omp parallel
  call add_up(n, a, total)
  !$omp end parallel
  call add_up(n, a, total)
  print *, 'orphans', total
end subroutine

subroutine add_up(n, a, total)
  double precision :: a(n), total, large(20000)
  !$omp do reduction(+:total)
  do i = 1, n
    large(1:100) = a(i)
    total = total + sum(large(1:100))
  end do
end subroutine

subroutine own_blocks()
  integer :: table(3), me, wrong
  integer, save :: calls = 10
  integer, external :: omp_get_thread_num
  common /own/ table, me
  !$omp threadprivate(/own/, calls)
  table = 4
  wrong = 0
  !$omp parallel copyin(/own/)
  me = omp_get_thread_num()
  table(2) = table(2) + me
  calls = calls + me
  !$omp end parallel
  !$omp parallel reduction(+:wrong)
  call check_own(wrong)
  if (calls /= 10 + me) wrong = wrong + 1
  !$omp end parallel
  print *, 'own', table, wrong
end subroutine

subroutine check_own(wrong)
  integer :: table(3), me, wrong
  integer, external :: omp_get_thread_num
  common /own/ table, me
  !$omp threadprivate(/own/)
  if (me /= omp_get_thread_num() .or. sum(table) /= 12 + me) wrong = wrong + 1
end subroutine

subroutine searches(n, a)
  double precision :: a(n)
  logical :: found
  integer :: missed
  missed = 0
  do k = 1, 200
    found = .false.
    !$omp parallel do
    do i = 1, n
      if (a(i) + i < 20) found = .true.
    end do
    if (.not. found) missed = missed + 1
  end do
  print *, 'searches', missed
end subroutine

subroutine objects(shaped)
  double precision :: shaped(:)
  type bag
    integer, allocatable :: items(:)
  end type
  type(bag) :: copied, fresh
  integer, allocatable :: bins(:), work(:), later(:)
  integer, target :: rows(3, 40)
  integer, pointer :: row(:), first(:)
  integer :: total
  allocate (bins(0:2), work(-1:1))
  bins = 1
  copied%items = [1, 2, 3]
  rows = 2
  first => rows(:, 40)
  total = 0
  !$omp parallel do reduction(+:bins, total) private(work, later, row, fresh) &
  !$omp firstprivate(copied, first, shaped) lastprivate(shaped)
  do i = 1, 39
    work = [i, lbound(work), 1]
    later = work(0:)
    row => rows(:, i)
    row = work*first
    copied%items(1) = i
    fresh%items = later
    shaped(1) = i
    bins(mod(i, 3)) = bins(mod(i, 3)) + sum(copied%items)
    total = total + sum(fresh%items) + size(shaped)
  end do
  print *, 'objects', bins, total, sum(rows), copied%items, allocated(later), shaped(1:2)
end subroutine

subroutine library()
  include 'omp_lib.h'
  integer(omp_lock_kind) :: lock
  integer :: count
  count = 0
  call omp_set_num_threads(2)
  call omp_init_lock(lock)
  !$omp parallel
  call omp_set_lock(lock)
  if (omp_in_parallel()) count = count + 1
  call omp_unset_lock(lock)
  !$omp end parallel
  call omp_destroy_lock(lock)
  print *, 'library', count, omp_get_max_threads(), omp_get_wtime() > 0
end subroutine
