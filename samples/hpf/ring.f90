! The bodies of nbody.f90, with their forces from ring.c, which calls MPI itself:
!     doall run --mpi --ranks 4 ring.f90 ring.c
program ring
  implicit none
  integer, parameter :: n = 203, steps = 10
  double precision, parameter :: dt = 0.01d0, softening = 0.05d0
  double precision :: body(4, n), velocity(3, n), pull(3, n) ! a body is x, y, z and mass
  integer :: step, i
!HPF$ DISTRIBUTE body(*, BLOCK)
!HPF$ ALIGN (*, i) WITH body(*, i) :: velocity, pull

  interface
    extrinsic (c_local) subroutine accelerations(body, pull, softening)
      double precision, intent(in), pass_by('HPF_HANDLE') :: body(:,:)
      double precision, intent(out) :: pull(:,:)
      double precision, value :: softening
!HPF$ DISTRIBUTE body(*, BLOCK)
!HPF$ ALIGN pull(*, i) WITH body(*, i)
    end subroutine
  end interface

  do i = 1, n
    body(1, i) = dble(mod(37*i, 101))/10
    body(2, i) = dble(mod(53*i, 103))/10
    body(3, i) = dble(mod(71*i, 107))/10
    body(4, i) = dble(1 + mod(i, 5))/n
  end do
  velocity = 0

  do step = 1, steps
    call accelerations(body, pull, softening)
    velocity = velocity + dt*pull
    body(1:3, :) = body(1:3, :) + dt*velocity
  end do

  print '(a, es13.6)', 'kinetic energy', sum(body(4, :)*sum(velocity**2, dim=1))/2
end program
