! The local library of HPF, which the MPI runtime defines. ARRAY has no type here: it takes a dummy
! argument of an extrinsic procedure, of any type and rank.
module hpf_local_library
  implicit none

  interface
    pure integer function my_processor()
    end function
    subroutine abstract_to_physical(array, index, proc)
      implicit none
      integer, intent(in) :: index(*)
      integer, intent(out) :: proc
    end subroutine
    subroutine physical_to_abstract(array, proc, index)
      implicit none
      integer, intent(in) :: proc
      integer, intent(out) :: index(*)
    end subroutine
    subroutine local_to_global(array, l_index, g_index)
      implicit none
      integer, intent(in) :: l_index(*)
      integer, intent(out) :: g_index(*)
    end subroutine
    subroutine global_to_local(array, g_index, l_index, local, ncopies, procs)
      implicit none
      integer, intent(in) :: g_index(*)
      integer, intent(out), optional :: l_index(*), ncopies, procs(*)
      logical, intent(out), optional :: local
    end subroutine
    integer function global_size(array, dim)
      implicit none
      integer, intent(in), optional :: dim
    end function
    function global_shape(source)
      implicit none
      integer, allocatable :: global_shape(:)
    end function
    function local_lindex(array, dim, proc)
      implicit none
      integer, intent(in) :: dim
      integer, intent(in), optional :: proc
      integer, allocatable :: local_lindex(:)
    end function
    function local_uindex(array, dim, proc)
      implicit none
      integer, intent(in) :: dim
      integer, intent(in), optional :: proc
      integer, allocatable :: local_uindex(:)
    end function
    subroutine global_alignment(array, lb, ub, stride, axis_map, identity_map, dynamic, ncopies)
      implicit none
      integer, intent(out), optional :: lb(*), ub(*), stride(*), axis_map(*), ncopies
      logical, intent(out), optional :: identity_map, dynamic
    end subroutine
    subroutine global_distribution(array, axis_type, axis_info, processors_rank, processors_shape)
      implicit none
      character(*), intent(out), optional :: axis_type(*)
      integer, intent(out), optional :: axis_info(*), processors_rank, processors_shape(*)
    end subroutine
    subroutine global_template(array, template_rank, lb, ub, axis_type, axis_info, &
                               number_aligned, dynamic)
      implicit none
      integer, intent(out), optional :: template_rank, lb(*), ub(*), axis_info(*), number_aligned
      character(*), intent(out), optional :: axis_type(*)
      logical, intent(out), optional :: dynamic
    end subroutine
  end interface

  interface global_lbound
    function global_lbounds(array)
      implicit none
      integer, allocatable :: global_lbounds(:)
    end function
    integer function global_lbound_along(array, dim)
      implicit none
      integer, intent(in) :: dim
    end function
  end interface

  interface global_ubound
    function global_ubounds(array)
      implicit none
      integer, allocatable :: global_ubounds(:)
    end function
    integer function global_ubound_along(array, dim)
      implicit none
      integer, intent(in) :: dim
    end function
  end interface

  interface local_blkcnt
    function local_blkcnts(array)
      implicit none
      integer, allocatable :: local_blkcnts(:)
    end function
    integer function local_blkcnt_along(array, dim, proc)
      implicit none
      integer, intent(in) :: dim
      integer, intent(in), optional :: proc
    end function
  end interface

  private :: global_lbounds, global_lbound_along, global_ubounds, global_ubound_along
  private :: local_blkcnts, local_blkcnt_along
end module
