! C's pointers, and IEEE's special values.
module callbacks
  use iso_c_binding
  implicit none
  type, bind(c) :: pair
    integer(c_int) :: key
    real(c_double) :: value
  end type
  interface
    type(c_ptr) function calloc(count, size) bind(c)
      import
      integer(c_size_t), value :: count, size
    end function
    subroutine release(memory) bind(c, name='free')
      import
      type(c_ptr), value :: memory
    end subroutine
    subroutine qsort(base, count, size, compare) bind(c)
      import
      type(c_ptr), value :: base
      integer(c_size_t), value :: count, size
      type(c_funptr), value :: compare
    end subroutine
  end interface
contains
  integer(c_int) function by_key(a, b) bind(c)
    type(pair), intent(in) :: a, b
    by_key = a%key - b%key
  end function
end module

program intrinsic_modules
  use callbacks
  use, intrinsic :: ieee_arithmetic
  implicit none
  type(pair), target :: pairs(3)
  type(c_ptr) :: memory = c_null_ptr
  real(c_double), pointer :: matrix(:, :), last
  real(c_double) :: x(4)

  pairs = [pair(3, 30), pair(1, 10), pair(2, 20)]
  call qsort(c_loc(pairs), 3_c_size_t, c_sizeof(pairs(1)), c_funloc(by_key))
  print '(3f5.0, i3, l2)', pairs%value, c_sizeof(pairs), c_associated(memory)

  memory = calloc(6_c_size_t, c_sizeof(x(1)))
  call c_f_pointer(memory, matrix, [2, 3])
  matrix(:, 3) = 4
  call c_f_pointer(c_loc(matrix(2, 3)), last)
  last = last + 1
  print '(6f3.0, 3l2)', matrix, c_associated(memory), c_associated(memory, c_loc(last)), &
    c_associated(memory, c_loc(matrix))
  call release(memory)

  x = [ieee_value(x(1), ieee_quiet_nan), ieee_value(x(1), ieee_negative_inf), -0d0, tiny(x)/4]
  print '(20l2)', ieee_is_nan(x), ieee_is_finite(x), ieee_is_negative(x), ieee_is_normal(x), &
    ieee_class(x) == [ieee_quiet_nan, ieee_negative_inf, ieee_negative_zero, ieee_positive_denormal]
  print '(f5.1, 3l2)', ieee_copy_sign(2.0, -1.0), ieee_unordered(x(1), x(2)), ieee_support_nan(1.0), &
    ieee_class(1.0) /= ieee_positive_normal
end program
