! Derived types: defaults, constructors, constants, storage, and copies that own their memory.
module shapes
  implicit none
  integer, parameter :: corners = 3
  type point
    real :: x = 1, y = 2
  end type
  type polygon
    character(6) :: name = 'none'
    type(point) :: at(corners)
    integer :: grid(0:1, 2) = reshape([1, 2, 3, 4], [2, 2])
    complex(8) :: z = (0, 1)
  end type
  type bag
    integer, allocatable :: items(:)
    character(:), allocatable :: label
    real, allocatable :: weight
  end type
  type shelf
    type(bag) :: fixed(2)
    type(bag), allocatable :: more(:)
  end type
  type tree
    integer :: key = 0
    type(tree), allocatable :: left
  end type
  type(point), parameter :: origin = point(0, 0), axes(2) = [point(1, 0), point(y=1, x=0)]
  type(polygon) :: shared
contains
  function filled(n) result(b)
    integer, intent(in) :: n
    type(bag) :: b
    integer :: i
    b%items = [(i, i = 1, n)]
    b%label = repeat('*', n)
  end function
  elemental function halved(p)
    type(point), intent(in) :: p
    type(point) :: halved
    halved = point(p%x / 2, p%y / 2)
  end function
  subroutine renew(b, ps)
    type(bag), intent(out) :: b
    type(point), intent(out) :: ps(:)
    print *, allocated(b%items), ps
  end subroutine
  integer function total(b)
    type(bag), intent(in) :: b
    total = sum(b%items)
  end function
  subroutine copies(n)
    integer, intent(in) :: n
    type(shelf) :: a, b
    type(bag) :: automatic(n)
    type(tree) :: t
    a%fixed(1) = filled(n)
    a%more = [filled(1), filled(2), bag([7, 8], 'seven', 2.5)]
    b = a
    a%more(3)%items(1) = 0
    a%fixed(1)%label = 'changed'
    print *, b%more(3)%items, b%fixed(1)%label, b%more(3)%weight, allocated(b%fixed(2)%items)
    b%more = b%more(3:1:-1)
    b%more(1:2) = b%more(2:3)
    b = b
    print *, total(b%more(1)), total(filled(4)), len(b%more(2)%label)
    automatic = b%more(1)
    automatic(n) = bag(null(), 'empty', a%fixed(2)%weight)
    print *, automatic(1)%items, allocated(automatic(n)%items), allocated(automatic(n)%weight)
    allocate(t%left)
    allocate(t%left%left)
    t%left%left%key = 5
    t = t%left
    print *, t%key, t%left%key, allocated(t%left%left)
    if (n > 2) return
    print *, 'the end'
  end subroutine
end module

subroutine in_common
  type pair
    sequence
    integer :: a
    double precision :: b
  end type
  type(pair) :: p
  integer :: before
  common /both/ before, p
  print *, before, p
end subroutine

program structures
  use shapes
  implicit none
  type pair
    sequence
    integer :: a
    double precision :: b
  end type
  type large
    real :: values(50000)
    integer :: mark = 3
  end type
  type(pair) :: p, listed(3), parts(2)
  type(polygon) :: g, gs(2)
  type(point) :: ps(5)
  type(bag) :: b
  integer :: i, before, sized(int(axes(1)%x) + 1)
  character(60) :: line
  common /both/ before, p
  data listed /pair(1, 2d0), 2*pair(3, 4d0)/
  data (parts(i)%a, i = 1, 2), parts%b /5, 6, 2*7d0/

  print *, shared, size(sized), origin%y, axes(2), listed, parts
  g%at = axes([1, 2, 1])
  g%at(2:)%y = [8, 9]
  g%name(2:3) = 'XY'
  gs = g
  gs(2)%grid(:, 2) = -gs(1)%grid(1, :)
  gs%at(1)%x = [10, 20]
  print *, gs, lbound(gs(1)%grid), sum(gs%grid(1, 2))
  ps = halved(point(6, 8))
  ps(2:4) = halved(ps(1:3))
  ps%x = ps(5:1:-1)%y
  print *, ps, merge(ps(1), ps(2), ps(1)%x > 9)
  line = '1 2 3 4'
  read (line, *) ps(4:5)
  print *, ps(3:)
  b = filled(3)
  call renew(b, ps(1:5:2))
  print *, ps(4)
  before = 1
  p = pair(2, 3)
  call in_common
  call copies(2)
  call copies(3)
  call with_large
contains
  subroutine with_large
    type(large) :: big
    big%values = big%mark
    print *, sum(big%values)
  end subroutine
end program
