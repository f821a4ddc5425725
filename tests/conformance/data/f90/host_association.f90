! Internal procedures see their host's variables, each call of the host its own.
module hosts
  implicit none
contains
  recursive integer function nested(depth) result(total)
    integer, intent(in) :: depth
    integer :: mine
    mine = depth*10
    total = 0
    call descend
    call add(1)
  contains
    subroutine descend
      if (depth > 0) total = nested(depth - 1)
    end subroutine
    subroutine add(depth)
      integer, intent(in) :: depth
      total = total + mine*depth
    end subroutine
  end function

  subroutine shapes(a, n, text, f, extra)
    integer :: n
    real :: a(0:n, 2), work(n), f
    external f
    character(*) :: text
    integer, optional :: extra
    integer :: i, calls = 0
    namelist /group/ i
    n = 1
    do i = 1, 3
      call fill
    end do
    call outer
  contains
    subroutine fill
      work(i) = f(a(i, 2))
      calls = calls + 1
    end subroutine
    subroutine outer
      integer :: work
      character(20) :: line
      work = 7
      line = '&group i=5 /'
      read (line, group)
      call show(work)
    end subroutine
    subroutine show(k)
      integer :: k
      print '(3f5.1, 7i3, 1x, a, l2)', work, k, n, size(work), ubound(a, 1), len(text), calls, i, text, present(extra)
      if (present(extra)) extra = extra + 1
    end subroutine
  end subroutine

  real function total_of(f, n)
    real, external :: f
    integer :: n, i
    total_of = sum([(f(real(i), 'ab'), i = 1, n)])
  end function

  subroutine passes_inner(weights, unit)
    real :: weights(:)
    character(*) :: unit
    integer :: calls
    real :: total
    calls = 0
    total = total_of(weighted, size(weights))
    print '(f6.1, i3)', total, calls
  contains
    real function weighted(x, text)
      real :: x
      character(*) :: text
      calls = calls + 1
      weighted = x*weights(nint(x)) + len(unit)*len(text)
    end function
  end subroutine
end module

subroutine implied
  implicit double precision (x)
  dimension xs(3)
  equivalence (xs(2), xmiddle)
  k = 2
  call set
  print '(i3, 2f6.2)', k, x, xmiddle
contains
  subroutine set
    k = k + 1
    x = 1d0/4
    xs = 3
    xlocal = 1
  end subroutine
end subroutine

program host_association
  use hosts
  implicit none
  real :: a(0:3, 2), scale, b(3000)
  integer :: n, i, extra

  scale = 2
  a = 1.5
  n = 3
  call shapes(a, n, 'hello', scaled)
  n = 3
  extra = 4
  call shapes(a, n, 'hi', scaled, extra)
  print '(2i5)', nested(3), extra
  call implied
  call passes_inner(a(2, :), 'meter')

  ! Each trip sees what the last one left in a variable that only the procedure names.
  do i = 1, size(b)
    b(i) = grown()
  end do
  print '(2f8.1)', b(1), b(size(b))
contains
  real function scaled(x)
    real :: x
    scaled = scale*x
  end function
  real function grown()
    scale = scale + 1
    grown = scale + i
  end function
end program
