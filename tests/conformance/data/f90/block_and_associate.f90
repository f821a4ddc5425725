! Constructs that have names of their own.
module shapes
  type point
    real :: x = 1, y(3) = 2
    character(5) :: tag = 'point'
    integer, allocatable :: list(:)
  end type
  integer, parameter :: answer = 42
end module

program block_and_associate
  use shapes, only: point
  implicit none
  type(point) :: p(2)
  integer :: i, n, grid(0:2, 3)
  integer, pointer :: cursor
  integer, target :: first, second

  n = 100
  do i = 1, 3
    block
      use shapes, only: answer
      integer, parameter :: two = 2
      integer :: work(0:i), n(two), visits = 0
      real, allocatable :: scratch(:)
      type(point) :: q
      allocate (scratch(size(work)), q%list(i))
      visits = visits + 1
      work = answer
      n = i
      q%x = q%x + 1
      if (i == 1) cycle
      print '(4i4, f4.0)', sum(work), sum(n), visits, size(scratch), q%x
    end block
  end do

  search: block
    do i = 1, 10
      if (i*i > 20) exit search
    end do
    n = 0
  end block search
  choice: if (n > 0) then
    if (i == 5) exit choice
    n = -1
  end if choice
  print '(2i4)', i, n

  i = 1
  grid = reshape([(n, n = 1, 9)], shape(grid))
  associate (y => p(i)%y, p => p(2), row => grid(1, :), twice => 2*grid(:, 1), k => i + 1, &
             whole => grid, tag => p(1)%tag(2:3), xs => p%x)
    i = 2
    y(k) = 7
    p%x = 5
    row = -row
    tag = 'AIR'
    xs(1) = 3
    associate (y => y(3), text => trim(p%tag)//'s')
      y = len(text)
    end associate
    print '(6i4)', twice, k, lbound(whole, 1), lbound(row, 1)
  end associate
  print '(5f4.0, 3i4, 1x, a)', p%x, p(1)%y, grid(1, :), p(1)%tag

  first = 1
  second = 2
  cursor => first
  associate (held => cursor)
    held = held + 10
  end associate
  print '(2i4)', first, second
end program
