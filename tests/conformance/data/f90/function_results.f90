! Results whose bounds and lengths the caller works out from its arguments.
module results
  implicit none
  integer :: width = 3, calls = 0
contains
  pure integer function padded(n)
    integer, intent(in) :: n
    padded = n + width
  end function
  function upper(text)
    character(*), intent(in) :: text
    character(len(text)) :: upper
    integer :: i
    do i = 1, len(text)
      upper(i:i) = achar(iachar(text(i:i)) - 32)
    end do
  end function
  function stars(n) result(text)
    integer, intent(in) :: n
    character(padded(n)) :: text
    text = repeat('*', len(text))
  end function
  function head(text)
    character(2), intent(in) :: text
    character(len(text) + width) :: head
    head = text//'-----'
  end function
  function ramp(n)
    integer, intent(in) :: n
    integer :: ramp(0:n), i
    ramp = [(i, i = 0, n)]
  end function
  function reversed(v)
    integer, intent(in) :: v(2:)
    integer :: reversed(lbound(v, 1):ubound(v, 1))
    reversed = v(ubound(v, 1):2:-1)
  end function
  function first(v, n)
    integer, intent(in) :: n, v(n)
    integer :: first(size(v))
    first = v
  end function
  function kept(v, mask)
    integer, intent(in) :: v(:)
    logical, intent(in) :: mask(:)
    integer :: kept(count(mask))
    kept = pack(v, mask)
  end function
  function outer(a, b)
    real, intent(in) :: a(:), b(:)
    real :: outer(size(a), size(b))
    outer = spread(a, 2, size(b))*spread(b, 1, size(a))
  end function
  function grown(n) result(list)
    integer, intent(in) :: n
    integer, allocatable :: list(:)
    allocate (list(n))
    list = n
  end function
  function bar(v)
    integer, intent(in) :: v(:)
    character(sum(v)) :: bar
    integer :: work(0:count(v > 1))
    bar = repeat('#', size(work))//'.....'
  end function
  elemental function quoted(text)
    character(*), intent(in) :: text
    character(len(text) + 2) :: quoted
    quoted = '<'//text//1_'>'
  end function
  function sized(c, m)
    character, intent(in) :: c
    integer, intent(in) :: m(0:1, 2)
    integer :: size
    character(scan('abc', c) + m(0, 2) + sum([m, (size, size = -2, 2)])) :: sized
    sized = repeat(c, len(sized))
  end function
  integer function counted()
    calls = calls + 1
    counted = 2
  end function
end module

function external_ramp(n)
  integer :: external_ramp(n)
  do i = 1, n
    external_ramp(i) = 10*i
  end do
end function

program function_results
  use results, only: quoted, sized
  use results, only: upper, stars, head, ramp, reversed, first, kept, outer, grown, bar, counted, calls
  implicit none
  interface
    function external_ramp(n)
      integer :: n, external_ramp(n)
    end function
  end interface
  integer :: size, width, v(5)

  size = 2
  width = 100
  v = ramp(4)
  print '(5(a, 1x))', upper('abc'//'d'), stars(size), head('xyz'), upper(trim('q  '))//'|'
  print '(9i3)', reversed(reversed(v(2:)) + ramp(3)), first(v, size), kept(v, v > 2)
  print '(6f4.0)', outer([1., 2.], [1., 10., 20.])
  v = reversed(v)
  print '(14i3)', v, grown(3), external_ramp(3)
  v(1:3) = ramp(counted())
  print '(4i3)', v(1:3), calls
  print '(3a)', quoted(['ab', 'cd']), sized('cb', v)
  print '(2a)', bar(v(1:4)), '|'
end program
