! Extrinsic procedures check what the local library says against the values in their pieces.
module checks
  implicit none
contains
  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) print *, 'wrong: ', what
  end subroutine

  extrinsic (hpf_local) subroutine inspect(a, rows)
    use hpf_local_library
    integer, intent(inout) :: a(:,:)
    integer, intent(in) :: rows
!HPF$ TEMPLATE t(2*size(a, 1), size(a, 2))
!HPF$ DISTRIBUTE t(CYCLIC(rows), BLOCK)
!HPF$ ALIGN a(i, j) WITH t(2*i, j)
    integer :: i, j, global(2), back(2), copies, owners(4), lower(2), upper(2), stride(2), grid(2), rank
    integer, allocatable :: firsts(:), lasts(:)
    logical :: here
    character(10) :: kinds(2)

    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        call local_to_global(a, [i, j], global)
        call global_to_local(a, global, back, here, copies, owners)
        call check(a(i, j) == 100*global(1) + global(2), 'an element')
        call check(all(back == [i, j]) .and. here .and. copies == 1, 'its place')
        call check(owners(1) == my_processor(), 'its owner')
        a(i, j) = -a(i, j)
      end do
    end do
    call check(all(global_shape(a) == [7, 3]) .and. global_size(a) == 21, 'the shape')
    call check(all(global_lbound(a) == [0, 2]) .and. global_ubound(a, 2) == 4, 'the bounds')
    firsts = local_lindex(a, 1)
    lasts = local_uindex(a, 1)
    call check(size(firsts) == local_blkcnt(a, 1) .and. sum(lasts - firsts + 1) == size(a, 1), 'blocks')
    call global_alignment(a, lower, upper, stride)
    call check(all([lower, upper, stride] == [2, 1, 14, 3, 2, 1]), 'the alignment')
    call global_distribution(a, kinds, lower, rank, grid)
    call check(all(kinds == ['CYCLIC', 'BLOCK ']) .and. lower(1) == rows .and. rank == 2, 'formats')
    call check(product(grid) == number_of_processors(), 'the grid')
    call global_template(a, ub=upper, axis_type=kinds)
    call check(all(upper == [14, 3]) .and. all(kinds == 'NORMAL'), 'the template')
    call physical_to_abstract(a, my_processor(), grid)
    call abstract_to_physical(a, grid, rank)
    call check(rank == my_processor(), 'the processor')
  end subroutine
end module

program local
  use checks
  implicit none
  integer :: a(0:6, 2:4), v(10), plain(10), i, j
!HPF$ DISTRIBUTE a(*, CYCLIC)
!HPF$ DISTRIBUTE v(BLOCK)
  interface
    extrinsic (f77_local) subroutine number(v, handle)
      integer, intent(out), pass_by('SHAPE') :: v(:)
      integer, intent(in), pass_by('HPF_HANDLE') :: handle(:)
!HPF$ DISTRIBUTE (CYCLIC) :: v, handle
    end subroutine
    extrinsic (language='C', model='LOCAL', external_name='walk_blocks') integer function walk(v, scale)
      integer, intent(inout) :: v(:)
      integer, value :: scale
!HPF$ DISTRIBUTE v(CYCLIC(3))
    end function
  end interface

  forall (i = 0:6, j = 2:4) a(i, j) = 100*i + j
  call inspect(a, 3)
  print '(7i5)', a
  plain = 0
  call number(v, plain)
  call number(plain, v)
  print '(10i4)', v + plain
  print '(i4)', walk(v, 3)
  print '(10i4)', v
end program

subroutine number(v, n, handle)
  integer v(n), handle(*), lower(1), upper(1), stride(1), same(2), axis(1), total, errors(2)
  call f77_subgrid_info(handle, errors(1), errors(2), -1, lower, upper, stride, same(1), same(2), axis)
  call f77_global_size(total, handle, -1)
  do i = 1, n
    call f77_local_to_global(v, [i], same)
    v(i) = lower(1) + (i - 1)*stride(1) + same(1) + total + errors(1)
  end do
end subroutine
