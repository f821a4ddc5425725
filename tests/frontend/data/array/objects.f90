! Array syntax on structures, pointers, allocatables and OPTIONAL arguments.
module things
  type point
    integer :: id = 0
    real :: at(2) = 0
    character(len=2) :: tag = '--'
  end type
  type link
    integer, pointer :: to(:)
  end type
  type path
    type(point) :: ends(2)
    integer :: cost
  end type
  type(point), parameter :: corners(2) = [point(1, [0, 1], 'ab'), point(2, [2, 3], 'cd')]
contains
  subroutine optional_parts(a, mask, back, edge, dim, third)
    integer :: a(:, :)
    logical, optional :: mask(:, :), back
    integer, optional :: edge, dim, third

    print *, sum(a, mask=mask), minloc(a / 3, back=back), eoshift(a, 1, edge, dim), max(1, 2, third)
  end subroutine
  function ramp(n)
    integer, intent(in) :: n
    integer :: ramp(n), i
    ramp = [(i, i = 1, n)]
  end function
end module

program objects
  use things
  integer :: i, n, k(2, 3)
  integer, target :: pool(8)
  integer, pointer :: p(:), q(:)
  integer, allocatable :: a(:), m(:, :)
  character(len=:), allocatable :: words(:)
  type(point) :: points(3)
  type(link) :: links(4)
  type(path) :: route
  character(len=80) :: lines(24)
  namelist /group/ route, points, a

  k = reshape(ramp(6), shape(k))
  call optional_parts(k)
  call optional_parts(k, k > 2, .true., 9, 2, 7)
  pool = ramp(8)
  p => pool(2:)
  q => pool(:7)
  p = q + 10
  where (q > 12) q = p(7:1:-1)
  print *, pool
  forall (i = 1:4) links(i)%to => pool(2 * i - 1:2 * i)
  forall (i = 1:4) links(i)%to => links(i)%to(2:1:-1)
  forall (i = 1:3) links(i)%to(1) = i + links(i)%to(2)
  print *, (links(i)%to, i = 1, 4)

  points = [corners, point(3, [4, 5], 'ef')]
  points(2:) = points(:2)
  points%id = cshift(points%id, 1) + corners(2)%id
  points%at(1) = points(3:1:-1)%at(2)
  where (points%id > 3) points = point(9)
  print *, points, cshift(points, 1), pack(points, points%id /= 9), sum(points%at(2))

  n = 3
  a = ramp(n)
  a = [a, a(n:1:-1)] + 1
  m = spread(a(:2), 2, n)
  m = matmul(transpose(m), m)
  a = sum(m, 2)
  a = a(2:)
  print *, a, shape(m), (ramp(i), i = 1, n), selected_int_kind(n), selected_real_kind(3 * n, n)
  words = ['ab', 'cd']
  words = [character(len=n) :: words, 'efgh']
  print *, words, len(words)

  route = path(corners, 5)
  lines = ''
  write (lines, group)
  print '(a)', (trim(lines(i)), i = 1, size(lines))
  lines(1) = '&group route%ends(2)%at(1) = 7, points(3)%tag = "zz", a(2) = 0 /'
  read (lines(1), group)
  print *, route, points(3), a
end program
