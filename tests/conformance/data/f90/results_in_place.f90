! A value is worked out in its target only where nothing that it calls can read that.
! gfortran 12 leaves out some of these copies; the expected output is flang's.
module tools
  implicit none
  real :: kept(3) = [1, 2, 3]
contains
  function reversed(x)
    real, intent(in) :: x(:)
    real :: reversed(size(x))
    integer :: i
    do i = 1, size(x)
      reversed(i) = x(size(x) + 1 - i)
    end do
  end function

  function kept_reversed()
    real :: kept_reversed(3)
    kept_reversed = reversed(kept)
  end function

  function sevens(x)
    real, intent(in) :: x(:, :)
    real :: sevens(count(sum(x, 1) > 0))
    sevens = 7
  end function

  function doubled(x)
    real :: x(2), doubled(3)
    doubled = 2*[x, sum(x)]
  end function

  function through(f)
    interface
      pure real function f(i)
        integer, intent(in) :: i
      end function
    end interface
    real :: through(3)
    integer :: i
    do i = 1, 3
      through(i) = f(4 - i)
    end do
  end function

  elemental real function plus(x, y)
    real, intent(in) :: x
    real, intent(in), optional :: y
    plus = x
    if (present(y)) plus = x + y
  end function

  subroutine short_or_absent(x, y)
    real :: x(:)
    real, optional :: y(2)
    x = plus(2*x, y)
  end subroutine

  recursive function nested(depth) result(r)
    integer, intent(in) :: depth
    real :: r(3)
    real, save :: own(3) = [1, 2, 3]
    integer :: i
    if (depth > 0) own = nested(0)
    do i = 1, 3
      r(i) = own(4 - i)
    end do
  end function

  subroutine saving_host
    real, save :: a(3) = [1, 2, 3]
    a = [own(3), own(2), own(1)]
    print '(3f4.0)', a
  contains
    pure real function own(i)
      integer, intent(in) :: i
      own = a(i)
    end function
  end subroutine
end module

program results_in_place
  use tools
  implicit none
  real :: a(3), b(3), m(2, 3)
  real, allocatable :: c(:)
  integer :: i

  m = 1
  b = sevens(m)
  print '(3f4.0)', b
  b = [1, 2, 3]
  m(2, :) = reversed(b)
  c = reversed(m(2, 2:))
  b = reversed(b)
  kept = kept_reversed()
  print '(14f4.0)', m, c, b, kept
  c = reversed([c, 5.0])
  b = doubled(b([1, 3]))
  print '(6f4.0)', c, b
  b = doubled(b(3:1:-2))
  call short_or_absent(c)
  print '(9f4.0)', b, c, nested(1)
  call saving_host

  a = [1, 2, 3]
  a = element([3, 2, 1])
  print '(3f4.0)', a
  forall (i = 1:3) a(i) = element(4 - i)
  print '(3f4.0)', a
  a = through(one)
  print '(3f4.0)', a
contains
  elemental real function element(i)
    integer, intent(in) :: i
    element = a(i)
  end function

  pure real function one(i)
    integer, intent(in) :: i
    one = a(i)
  end function
end program
