! The kinds are those of 64-bit Linux.
module iso_c_binding
  implicit none
  integer, parameter :: c_signed_char = 1, c_short = 2, c_int = 4, c_long = 8, c_long_long = 8
  integer, parameter :: c_size_t = 8, c_intptr_t = 8, c_ptrdiff_t = 8, c_intmax_t = 8
  integer, parameter :: c_int8_t = 1, c_int16_t = 2, c_int32_t = 4, c_int64_t = 8
  integer, parameter :: c_int_least8_t = 1, c_int_least16_t = 2, c_int_least32_t = 4
  integer, parameter :: c_int_least64_t = 8
  integer, parameter :: c_int_fast8_t = 1, c_int_fast16_t = 8, c_int_fast32_t = 8, c_int_fast64_t = 8
  integer, parameter :: c_float = 4, c_double = 8, c_long_double = 10
  integer, parameter :: c_float_complex = 4, c_double_complex = 8, c_long_double_complex = 10
  integer, parameter :: c_bool = 1, c_char = 1
  character, parameter :: c_null_char = achar(0), c_alert = achar(7), c_backspace = achar(8)
  character, parameter :: c_horizontal_tab = achar(9), c_new_line = achar(10)
  character, parameter :: c_vertical_tab = achar(11), c_form_feed = achar(12)
  character, parameter :: c_carriage_return = achar(13)

  type, bind(c) :: c_ptr
    integer(8), private :: address
  end type
  type, bind(c) :: c_funptr
    integer(8), private :: address
  end type
  type(c_ptr), parameter :: c_null_ptr = c_ptr(0)
  type(c_funptr), parameter :: c_null_funptr = c_funptr(0)

  intrinsic :: c_loc, c_funloc, c_sizeof, c_f_pointer, c_f_procpointer
  private :: points, point_alike, names, name_alike
  interface c_associated
    module procedure points, point_alike, names, name_alike
  end interface
contains
  pure logical function points(c_ptr_1)
    type(c_ptr), value :: c_ptr_1
    points = c_ptr_1%address /= 0
  end function

  pure logical function point_alike(c_ptr_1, c_ptr_2)
    type(c_ptr), value :: c_ptr_1, c_ptr_2
    point_alike = c_ptr_1%address /= 0 .and. c_ptr_1%address == c_ptr_2%address
  end function

  pure logical function names(c_ptr_1)
    type(c_funptr), value :: c_ptr_1
    names = c_ptr_1%address /= 0
  end function

  pure logical function name_alike(c_ptr_1, c_ptr_2)
    type(c_funptr), value :: c_ptr_1, c_ptr_2
    name_alike = c_ptr_1%address /= 0 .and. c_ptr_1%address == c_ptr_2%address
  end function
end module
