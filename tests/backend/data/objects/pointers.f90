! Pointers: sections, bounds, remapping, aliases within one statement, and linked structures.
module lists
  implicit none
  type node
    integer :: value
    type(node), pointer :: next => null()
    real, pointer :: row(:) => null()
  end type
  real, target :: table(0:3, 4)
  real, pointer :: current(:, :) => null()
contains
  subroutine push(head, value)
    type(node), pointer, intent(inout) :: head
    integer, intent(in) :: value
    type(node), pointer :: new
    allocate(new)
    new = node(value, head, table(value, :))
    head => new
  end subroutine
  function column(j) result(c)
    integer, intent(in) :: j
    real, pointer :: c(:)
    c => table(:, j)
  end function
  function last(head)
    type(node), pointer :: head, last
    last => head
    do while (associated(last%next))
      last => last%next
    end do
  end function
  subroutine describe(p, q)
    real, pointer, intent(in) :: p(:)
    real, optional :: q(:)
    print *, associated(p), present(q)
    if (associated(p)) print *, lbound(p), p
  end subroutine
  subroutine smear(a, b, n)
    real, pointer :: a(:), b(:)
    integer :: n, i
    do i = 1, n
      a(i) = b(i) + 1
    end do
  end subroutine
end module

program pointers
  use lists
  implicit none
  type(node), pointer :: head => null(), gone
  type(node), target :: nodes(4)
  real, pointer :: p(:), q(:), m(:, :), s
  real, target :: v(-2:9), long(100)
  real, allocatable, target :: owned(:)
  integer, pointer :: values(:), k
  character(5), target :: words(3) = ['alpha', 'beta ', 'gamma']
  character(5), pointer :: word, some(:)
  character(:), pointer :: piece
  integer :: i, status

  table = reshape([(i, i = 1, 16)], [4, 4])
  v = [(i, i = 1, 12)]
  p => v
  q => v(8:0:-4)
  print *, lbound(p), ubound(p), lbound(q), q, associated(p, v), associated(q, v(8:0:-4))
  print *, associated(q, v(8:0:-2)), is_contiguous(p), is_contiguous(q)
  p(5:) => q
  print *, lbound(p), p(6)
  p => p(6:)
  m(0:2, 1:4) => v
  s => m(1, 2)
  s = -1
  print *, p, m(:, 2), shape(m), associated(s, v(2))
  p => v(-1:)
  q => v(:8)
  p = q
  print *, v
  current => table(1:3:2, ::3)
  current = transpose(current)
  print *, table
  p => column(2)
  print *, p, sum(column(3))
  do i = 1, 3
    call push(head, i)
  end do
  gone => last(head)
  print *, gone%value, head%next%row, associated(head%next%next, gone)
  do while (associated(head))
    gone => head
    head => head%next
    deallocate(gone)
  end do
  nodes%value = [4, 3, 2, 1]
  values => nodes(2:)%value
  values = values * 10
  print *, nodes%value
  nullify(q, k)
  call describe(q, q)
  call describe(null())
  call describe(v(1:2), p)
  allocate(owned(3:5), source=7.0)
  p => owned
  print *, lbound(p), associated(p, owned)
  owned = [p, p]
  print *, owned
  deallocate(k, stat=status)
  allocate(k, p(2))
  k = 3
  do k = 1, 2
    p(k) = k
  end do
  print *, status /= 0, k, p
  deallocate(k, p, owned)
  word => words(2)
  some => words(3:1:-2)
  piece => words(3)(2:4)
  piece = 'UMMY'
  print *, word, some, len(piece)
  long = 0
  p => long(2:)
  q => long
  call smear(p, q, 99)
  print *, long(100)
  call smear(q, p, 99)
  p => long(::2)
  call smear(p, q, 50)
  print *, sum(long)
end program
