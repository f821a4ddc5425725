! Keywords, OPTIONAL, VALUE, BIND and generics.
module calls
  use iso_c_binding
  implicit none
  type wrapped
    integer :: i
  end type
  interface describe
    module procedure of_integer, of_vector, describe
  end interface
  interface abs
    module procedure length_of
  end interface
  interface operator (.twice.)
    module procedure doubled
  end interface
  interface operator(==)
    module procedure both
  end interface
  interface assignment(=)
    module procedure from_text, negated
  end interface
  interface
    integer(c_size_t) function c_length(text) bind(c, name='strlen')
      import
      character(kind=c_char) :: text(*)
    end function
    real(c_double) function ldexp(x, n) bind(c)
      import
      real(c_double), value :: x
      integer(c_int), value :: n
    end function
  end interface
  abstract interface
    real function unary(x)
      real, intent(in) :: x
    end function
  end interface
  integer(c_int), bind(c, name='tally') :: counter = 3
contains
  subroutine of_integer(i)
    integer, intent(in) :: i
    print '(a, i3)', 'integer', i
  end subroutine
  subroutine of_vector(v)
    integer, intent(in) :: v(2)
    call describe(v(1) + v(2))
  end subroutine
  subroutine describe(x, note)
    real, intent(in) :: x
    character(*), optional :: note
    if (present(note)) print '(a)', note
    print '(a, f4.1)', 'real', x
  end subroutine
  integer function length_of(text)
    character(*), intent(in) :: text
    length_of = len(text)
  end function
  elemental integer function doubled(i)
    integer, intent(in) :: i
    doubled = 2*i
  end function
  logical function both(a, b)
    logical, intent(in) :: a, b
    both = a .and. b
  end function
  elemental subroutine from_text(i, text)
    integer, intent(out) :: i
    character(*), intent(in) :: text
    i = len_trim(text)
  end subroutine
  elemental subroutine negated(to, from)
    type(wrapped), intent(out) :: to
    type(wrapped), intent(in) :: from
    to%i = 0
    to%i = to%i - from%i
  end subroutine
  subroutine relay(v, n, shift, note, f)
    integer :: n
    real :: v(n)
    real, optional :: shift
    character(*), optional :: note
    procedure(unary), optional :: f
    call shifted(v, n, f=f, shift=shift)
    call describe(v(n), note)
  end subroutine
  subroutine shifted(v, n, shift, f)
    integer :: n, i
    real :: v(n)
    real, optional :: shift
    procedure(unary), optional :: f
    do i = 1, n
      if (present(shift)) v(i) = v(i) + shift
    end do
    if (present(f)) v(n) = f(x=v(n))
  end subroutine
  real function halved(x)
    real, intent(in) :: x
    halved = x/2
  end function
  subroutine by_value(i, c)
    integer, value :: i
    character, value :: c
    i = i + 1
    c = achar(iachar(c) + 1)
    print '(i3, a2)', i, c
  end subroutine
end module

program argument_association
  use calls
  implicit none
  integer :: i, k(3)
  real :: v(100)
  character :: c
  type(wrapped) :: w(3)

  call describe(3)
  call describe([4, 5])
  call describe(note='by keyword', x=1.0)
  v = 1
  call relay(v, 100)
  call relay(v, 100, note='shifted', shift=2.0)
  call relay(f=halved, n=100, v=v)
  k = ['a  ', 'abc', 'ab ']
  i = 'four'
  print '(7i3)', .twice. k + 1, abs('abc'), abs(-7), i, counter
  print '(3l2)', .true. == .true., .false. .eq. .false., i == 4
  w%i = [1, 2, 3]
  w = w(3:1:-1)
  w(1) = w(1)
  where (k > 1) w = w(1)
  forall (i = 1:2) w(i) = w(i + 1)
  where (k > 2) k = 'twelve'
  print '(6i3)', w, k
  i = 4
  c = 'a'
  call by_value(i, c)
  print '(i3, a2, i3, f6.1)', i, c, c_length('hello'//c_null_char), ldexp(1.5d0, 3)
end program
