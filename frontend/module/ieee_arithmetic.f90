! The classes and special values of IEEE numbers. Flags and modes are left out: loops are reordered
! without regard to them.
module ieee_arithmetic
  implicit none
  type ieee_class_type
    integer, private :: code
  end type
  type(ieee_class_type), parameter :: &
    ieee_other_value = ieee_class_type(0), ieee_signaling_nan = ieee_class_type(1), &
    ieee_quiet_nan = ieee_class_type(2), ieee_negative_inf = ieee_class_type(3), &
    ieee_negative_normal = ieee_class_type(4), ieee_negative_denormal = ieee_class_type(5), &
    ieee_negative_zero = ieee_class_type(6), ieee_positive_zero = ieee_class_type(7), &
    ieee_positive_denormal = ieee_class_type(8), ieee_positive_normal = ieee_class_type(9), &
    ieee_positive_inf = ieee_class_type(10), &
    ieee_negative_subnormal = ieee_negative_denormal, ieee_positive_subnormal = ieee_positive_denormal

  private :: same, other, always, supported4, supported8
  private :: is_nan4, is_nan8, is_finite4, is_finite8, &
    is_negative4, is_negative8, is_normal4, is_normal8
  private :: unordered4, unordered8, copy_sign4, copy_sign8, class4, class8, value4, value8
  interface operator(==)
    module procedure same
  end interface
  interface operator(/=)
    module procedure other
  end interface
  interface ieee_is_nan
    module procedure is_nan4, is_nan8
  end interface
  interface ieee_is_finite
    module procedure is_finite4, is_finite8
  end interface
  interface ieee_is_negative
    module procedure is_negative4, is_negative8
  end interface
  interface ieee_is_normal
    module procedure is_normal4, is_normal8
  end interface
  interface ieee_unordered
    module procedure unordered4, unordered8
  end interface
  interface ieee_copy_sign
    module procedure copy_sign4, copy_sign8
  end interface
  interface ieee_class
    module procedure class4, class8
  end interface
  interface ieee_value
    module procedure value4, value8
  end interface
  interface ieee_support_datatype
    module procedure always, supported4, supported8
  end interface
  interface ieee_support_nan
    module procedure always, supported4, supported8
  end interface
  interface ieee_support_inf
    module procedure always, supported4, supported8
  end interface
  interface ieee_support_denormal
    module procedure always, supported4, supported8
  end interface
contains
  elemental logical function same(x, y)
    type(ieee_class_type), intent(in) :: x, y
    same = x%code == y%code
  end function

  elemental logical function other(x, y)
    type(ieee_class_type), intent(in) :: x, y
    other = x%code /= y%code
  end function

  pure logical function always()
    always = .true.
  end function

  pure logical function supported4(x)
    real(4), intent(in) :: x
    supported4 = .true.
  end function

  elemental logical function is_nan4(x)
    real(4), intent(in) :: x
    is_nan4 = x /= x
  end function

  elemental logical function is_finite4(x)
    real(4), intent(in) :: x
    is_finite4 = abs(x) <= huge(x)
  end function

  elemental logical function is_negative4(x)
    real(4), intent(in) :: x
    is_negative4 = x == x .and. sign(1.0_4, x) < 0
  end function

  elemental logical function is_normal4(x)
    real(4), intent(in) :: x
    is_normal4 = x == 0 .or. (abs(x) >= tiny(x) .and. abs(x) <= huge(x))
  end function

  elemental logical function unordered4(x, y)
    real(4), intent(in) :: x, y
    unordered4 = x /= x .or. y /= y
  end function

  elemental real(4) function copy_sign4(x, y)
    real(4), intent(in) :: x, y
    copy_sign4 = sign(x, y)
  end function

  elemental type(ieee_class_type) function class4(x)
    real(4), intent(in) :: x
    class4%code = 7 + count([abs(x) > 0, abs(x) >= tiny(x), abs(x) > huge(x)])
    if (sign(1.0_4, x) < 0) class4%code = 13 - class4%code
    if (x /= x) class4%code = merge(2, 1, btest(transfer(x, 0_4), 22))
  end function

  elemental real(4) function value4(x, class)
    real(4), intent(in) :: x
    type(ieee_class_type), intent(in) :: class
    integer(4), parameter :: special(3) = [int(z'7FA00000'), int(z'7FC00000'), int(z'7F800000')]
    select case (class%code)
    case (1:3, 10)
      value4 = transfer(special(min(class%code, 3)), x)
    case (4, 9)
      value4 = 42
    case (5, 8)
      value4 = tiny(x)/2
    case default
      value4 = 0
    end select
    if (class%code >= 3 .and. class%code <= 6) value4 = -value4
  end function

  pure logical function supported8(x)
    real(8), intent(in) :: x
    supported8 = .true.
  end function

  elemental logical function is_nan8(x)
    real(8), intent(in) :: x
    is_nan8 = x /= x
  end function

  elemental logical function is_finite8(x)
    real(8), intent(in) :: x
    is_finite8 = abs(x) <= huge(x)
  end function

  elemental logical function is_negative8(x)
    real(8), intent(in) :: x
    is_negative8 = x == x .and. sign(1.0_8, x) < 0
  end function

  elemental logical function is_normal8(x)
    real(8), intent(in) :: x
    is_normal8 = x == 0 .or. (abs(x) >= tiny(x) .and. abs(x) <= huge(x))
  end function

  elemental logical function unordered8(x, y)
    real(8), intent(in) :: x, y
    unordered8 = x /= x .or. y /= y
  end function

  elemental real(8) function copy_sign8(x, y)
    real(8), intent(in) :: x, y
    copy_sign8 = sign(x, y)
  end function

  elemental type(ieee_class_type) function class8(x)
    real(8), intent(in) :: x
    class8%code = 7 + count([abs(x) > 0, abs(x) >= tiny(x), abs(x) > huge(x)])
    if (sign(1.0_8, x) < 0) class8%code = 13 - class8%code
    if (x /= x) class8%code = merge(2, 1, btest(transfer(x, 0_8), 51))
  end function

  elemental real(8) function value8(x, class)
    real(8), intent(in) :: x
    type(ieee_class_type), intent(in) :: class
    integer(8), parameter :: special(3) = [int(z'7FF4000000000000', 8), &
      int(z'7FF8000000000000', 8), int(z'7FF0000000000000', 8)]
    select case (class%code)
    case (1:3, 10)
      value8 = transfer(special(min(class%code, 3)), x)
    case (4, 9)
      value8 = 42
    case (5, 8)
      value8 = tiny(x)/2
    case default
      value8 = 0
    end select
    if (class%code >= 3 .and. class%code <= 6) value8 = -value8
  end function
end module
