! Input, output, procedures and modules, with distributed arrays. It prints what gfortran's does.
module field
  implicit none
  integer, parameter :: n = 11
  real :: level(0:n) = 2
  real, allocatable :: grid(:,:)
!HPF$ TEMPLATE cells(0:n)
!HPF$ DISTRIBUTE cells(BLOCK)
!HPF$ ALIGN level(i) WITH cells(i)
!HPF$ ALIGN grid(*, j) WITH cells(j)
contains
  subroutine make(rows)
    integer, intent(in) :: rows
    integer :: j, status
    allocate (grid(rows, n), stat=status)
    allocate (grid(rows, n), stat=j)
    print *, status, j /= 0
    do j = 1, n
      grid(:, j) = level(j) + j
    end do
  end subroutine

  real function norm(v)
    real, intent(in) :: v(:)
!HPF$ INHERIT v
    norm = sum(abs(v)) + size(v) + v(1)
  end function

  function doubled(v)
    real, intent(in) :: v(:)
    real :: doubled(size(v))
!HPF$ DISTRIBUTE v(BLOCK)
    doubled = 2*v
  end function

  subroutine regrow(v)
    real, allocatable, intent(out) :: v(:)
!HPF$ DISTRIBUTE v(CYCLIC)
    allocate (v(-1:4))
    v = 3
  end subroutine

  pure subroutine smooth(column)
    real, intent(inout) :: column(:)
    column(2:) = column(2:) + column(:size(column) - 1)
  end subroutine

  integer function ticket()
    integer, save :: issued = 0
    issued = issued + 1
    ticket = issued + int(level(n))
  end function
end module

program statements
  use field
  implicit none
  real :: a(n), draws(n), clock, shared(6)
  real, allocatable :: loose(:), moved(:), scattered(:)
  complex :: z(n)
  logical :: marks(n)
  integer :: i, k, m, status, plain(5)
  character(40) :: line
  common /block/ shared
!HPF$ DISTRIBUTE (CYCLIC(2)) :: a, marks
!HPF$ DISTRIBUTE (BLOCK) :: z, draws, &
!HPF$   shared, loose, moved

  read *, m, (a(i), i = 1, m), k
  read *, (k, plain(k), i = 1, 5)
  read *, a(m + 1:)
  read (*, '(a)') line
  print *, m, k, i, plain, trim(line)
  print '(11f6.1)', a
  read (*, *, end=10, iostat=status) a(1)
  print *, 'not at the end'
10 print *, status < 0, (ticket(), a(i), i = 1, 2), ticket()

  write (line, '(3f6.1)') a(2:6:2)
  read (line, *) draws(9:11)
  open (7, status='scratch', form='unformatted')
  write (7) a, draws(9:11)
  rewind 7
  read (7) draws, a(1:3)
  close (7)
  print '(11f6.1)', draws + a

  call make(3)
!HPF$ INDEPENDENT
  do i = 1, n
    call smooth(grid(:, i))
  end do
  print '(11f6.1)', grid(3, :)
  print *, norm(a), norm(a(2:9:3)), norm(grid(2, :)), norm(real(plain))
  print '(11f6.1)', doubled(a)

  call regrow(loose)
  call regrow(loose)
  call move_alloc(loose, moved)
  loose = moved(0:2) + a(1:3)
  print *, lbound(moved), loose, allocated(moved)
  deallocate (moved)
  do i = 1, n
    if (m < 0) moved(i) = 0
    draws(i) = n + 1 - i
  end do
  allocate (scattered(n))
!HPF$ INDEPENDENT
  do i = 1, n
    scattered(int(draws(i))) = a(i)
  end do
  print '(11f6.1)', scattered

  z = cmplx(a, 1)
  marks = a > 4
  print *, sum(z), count(marks), any(marks), marks(3:5)
  i = 1
  do while (a(i) < 8 .and. norm(a) > 0)
    i = i + 1
  end do
  call legacy(a(i), 2)
  call fill_shared
  call tally(a)
  call tally(a)
  call nested(5)
  print *, i, a(i:i + 1), shared

  call random_number(draws)
  call cpu_time(clock)
  if (minval(draws) >= 0 .and. maxval(draws) < 1 .and. clock >= 0) call inner
contains
  subroutine inner
    a = a + 1
    print *, a(n)
  end subroutine
end program

subroutine legacy(v, n)
  real v(*)
  v(1:n) = -v(1:n)
end subroutine

subroutine fill_shared
  real :: own(6)
  common /block/ own
!HPF$ DISTRIBUTE own(BLOCK)
  do i = 1, 6
    own(i) = i*i
  end do
end subroutine

! The dummy has another shape than its argument.
subroutine tally(pairs)
  real :: pairs(2, 5), totals(5)
  save totals
  data totals /5*1/
!HPF$ DISTRIBUTE pairs(*, BLOCK)
!HPF$ ALIGN totals(j) WITH pairs(*, j)
  totals = totals + pairs(1, :)
  pairs(2, :) = totals
  print *, totals
end subroutine

subroutine nested(n)
  real :: work(n)
  real, allocatable :: more(:)
!HPF$ DISTRIBUTE (BLOCK) :: work, more
  twice(i) = 2*work(i)
  work = 1
  call raise
  if (n > 1) then
    print *, twice(n), more
    return
  end if
  print *, 'not here'
contains
  subroutine raise
    allocate (more(2))
    work(2:) = work(2:) + n
    more = work(1:2)
  end subroutine
end subroutine
