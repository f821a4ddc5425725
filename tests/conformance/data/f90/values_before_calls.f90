! An argument that is an expression has its value before the procedure changes anything.
module shared_text
  implicit none
  character(12) :: title
contains
  subroutine retitle(old)
    character(*), intent(in) :: old
    title = ''
    title(3:) = old
  end subroutine

  subroutine shorten(from, to)
    character(*), intent(in) :: from
    character(*), intent(out) :: to
    to = ''
    to = from(2:5)
  end subroutine

  elemental subroutine twice(from, to)
    integer, intent(in) :: from
    integer, intent(out) :: to
    to = 2*from
  end subroutine
end module

program values_before_calls
  use shared_text
  implicit none
  integer :: a(6), i
  character(10) :: line, other = 'ABCDEFGHIJ'

  line = 'abcdefg'
  call shorten(trim(line), line)
  print '(a,"|")', line
  line = 'abcdefg'
  call shorten(merge(line, other, len_trim(line) > 0), line)
  print '(a,"|")', line
  title = 'draft'
  call retitle(trim(title))
  print '(a,"|")', title

  a = [(i, i = 1, 6)]
  call twice(a(1:5) + 1, a(2:6))
  print '(6i4)', a
  call twice((a(6:1:-1)), a)
  print '(6i4)', a
  call twice(a(1) + 0, a)
  print '(6i4)', a
  a = [(i, i = 1, 6)]
  call mvbits(a([6, 1, 2, 3, 4, 5]), 0, 3, a, 4)
  print '(6i4)', a
end program
