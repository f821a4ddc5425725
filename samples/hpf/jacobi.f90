! Jacobi's iteration for Laplace's equation on a square, which is cut into blocks both ways.
! Arguments, if any: the points along a side, and the number of double sweeps.
program jacobi
  implicit none
  double precision, allocatable :: u(:,:), v(:,:)
  double precision :: change
  integer :: n = 101, sweeps = 200, sweep, i, j
  integer(8) :: start, finish, rate
!HPF$ DISTRIBUTE u(BLOCK, BLOCK)
!HPF$ ALIGN v(i, j) WITH u(i, j)

  call read_argument(1, n)
  call read_argument(2, sweeps)
  allocate (u(0:n+1, 0:n+1), v(0:n+1, 0:n+1))
  do j = 0, n + 1
    do i = 0, n + 1
      u(i, j) = dble(mod(i + 2*j, 17))
      v(i, j) = u(i, j)
    end do
  end do

  call system_clock(start, rate)
  do sweep = 1, sweeps
    do j = 1, n
      do i = 1, n
        v(i, j) = 0.25d0*(u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1))
      end do
    end do
    change = 0
    do j = 1, n
      do i = 1, n
        u(i, j) = 0.25d0*(v(i-1, j) + v(i+1, j) + v(i, j-1) + v(i, j+1))
        change = change + (u(i, j) - v(i, j))**2
      end do
    end do
  end do
  call system_clock(finish)

  print '(a, es12.5)', 'last change', sqrt(change)
  print '(a, f10.6)', 'mean', sum(u)/size(u, kind=8)
  if (command_argument_count() > 0) print '(a, f9.4)', 'seconds', dble(finish - start)/rate

contains

  subroutine read_argument(place, value)
    integer, intent(in) :: place
    integer, intent(inout) :: value
    character(20) :: text

    if (command_argument_count() < place) return
    call get_command_argument(place, text)
    read (text, *) value
  end subroutine
end program
