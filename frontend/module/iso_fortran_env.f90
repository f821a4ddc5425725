! The values are gfortran's. The lists of kinds hold those that doall translates.
module iso_fortran_env
  implicit none
  integer, parameter :: int8 = 1, int16 = 2, int32 = 4, int64 = 8
  integer, parameter :: real32 = 4, real64 = 8, real128 = 16
  integer, parameter :: input_unit = 5, output_unit = 6, error_unit = 0
  integer, parameter :: iostat_end = -1, iostat_eor = -2, iostat_inquire_internal_unit = 5018
  integer, parameter :: character_storage_size = 8, file_storage_size = 8, numeric_storage_size = 32
  integer, parameter :: integer_kinds(4) = [1, 2, 4, 8], logical_kinds(4) = [1, 2, 4, 8]
  integer, parameter :: real_kinds(2) = [4, 8], character_kinds(1) = [1]
contains
  pure character(5) function compiler_version()
    compiler_version = 'doall'
  end function

  pure character(0) function compiler_options()
    compiler_options = ''
  end function
end module
