! Gravity between all pairs of bodies. Each rank moves its own, and gathers the places of the others.
! Arguments, if any: the number of bodies, and the number of steps.
program nbody
  implicit none
  double precision, parameter :: dt = 0.01d0, softening = 0.05d0
  double precision, allocatable, dimension(:) :: mass, x, y, z, vx, vy, vz
  double precision :: ax, ay, az, dx, dy, dz, square, pull
  integer :: n = 203, steps = 10, step, i, j
  integer(8) :: start, finish, rate
!HPF$ DISTRIBUTE mass(BLOCK)
!HPF$ ALIGN (i) WITH mass(i) :: x, y, z, vx, vy, vz

  call read_argument(1, n)
  call read_argument(2, steps)
  allocate (mass(n), x(n), y(n), z(n), vx(n), vy(n), vz(n))
  do i = 1, n
    mass(i) = dble(1 + mod(i, 5))/n
    x(i) = dble(mod(37*i, 101))/10
    y(i) = dble(mod(53*i, 103))/10
    z(i) = dble(mod(71*i, 107))/10
  end do
  vx = 0
  vy = 0
  vz = 0

  call system_clock(start, rate)
  do step = 1, steps
    do i = 1, n
      ax = 0
      ay = 0
      az = 0
      do j = 1, n
        dx = x(j) - x(i)
        dy = y(j) - y(i)
        dz = z(j) - z(i)
        square = dx*dx + dy*dy + dz*dz + softening
        pull = mass(j)/(square*sqrt(square))
        ax = ax + pull*dx
        ay = ay + pull*dy
        az = az + pull*dz
      end do
      vx(i) = vx(i) + dt*ax
      vy(i) = vy(i) + dt*ay
      vz(i) = vz(i) + dt*az
    end do
    x = x + dt*vx
    y = y + dt*vy
    z = z + dt*vz
  end do
  call system_clock(finish)

  print '(a, es13.6)', 'kinetic energy', sum(mass*(vx**2 + vy**2 + vz**2))/2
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
