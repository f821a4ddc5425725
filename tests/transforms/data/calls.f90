! Outer loops with calls, work arrays and run-time premises. A comment says what a loop must get.
program calls
  parameter (n = 300)
  real a(n, n), b(n*n)
  logical timers
  common /clock/ ticks, timers
  common /work/ w(n), k

  do mode = 1, 2
    timers = mode == 2
    ticks = 0
    call fresh(a, n*n)
    call fresh(b, n*n)
    call columns(a, n, n)
    call show(a, n*n)
    call overlapping_columns(a, n, n)
    call show(a, n*n)
    call filled_by_a_call(a, n, n)
    call show(a, n*n)
    call show(w, n)
    call scalar_through_common(a, n, n)
    call show(a, n*n)
    call index_in_common(a, n, n)
    call show(a, n*n)
    call array_through_common(a, n, n)
    call show(a, n*n)
    call scalar_result(a, n, n)
    call show(a, n*n)
    call counted_calls(a, n, n)
    call show(a, n*n)
    call timed(a, n, n)
    call show(a, n*n)
    call fluxes(a, n, n, 3 - mode, n - 1)
    call show(a, n*n)
    call rows(b, n, n, n + 7 - 7*mode)
    call show(b, n*n)
    print *, ticks, k
  end do
end

subroutine fresh(x, n)
  real x(n)
  do i = 1, n
    x(i) = mod(i*7, 19)
  end do
end

subroutine show(x, n)
  real x(n)
  ihash = 0
  do i = 1, n
    ihash = mod(ihash*31 + iand(ishft(transfer(x(i), 0), -3), 65535), 1000003)
  end do
  print *, ihash
end

subroutine smooth(x, n)
  real x(*)
  do i = 2, n
    x(i) = sqrt(abs(x(i) + 0.5*x(i - 1)))
  end do
end

subroutine columns(a, m, n)
  real a(m, n)
  do j = 1, n ! plan: threads
    call smooth(a(1, j), m)
  end do
end

subroutine overlapping_columns(a, m, n)
  real a(m, n)
  do j = 1, n - 1 ! plan: -threads
    call smooth(a(1, j), m + 2)
  end do
end

subroutine ramp(y, n, j)
  real y(*)
  do i = 1, n
    y(i) = i + j
  end do
end

subroutine filled_by_a_call(a, m, n)
  real a(m, n)
  common /work/ w(300), k
  do j = 1, n ! plan: threads
    call ramp(w, m, j)
    do i = 1, m
      a(i, j) = a(i, j) + w(m + 1 - i)
    end do
  end do
end

subroutine add_common(x, n)
  real x(*)
  common /work/ w(300), k
  do i = 1, n
    x(i) = sqrt(x(i) + k + w(i))
  end do
end

subroutine scalar_through_common(a, m, n)
  real a(m, n)
  common /work/ w(300), k
  do j = 1, n ! plan: -threads
    k = 2*j
    call add_common(a(1, j), m)
    do i = 1, m
      a(i, j) = a(i, j) + 1
    end do
  end do
end

subroutine index_in_common(a, m, n)
  real a(m, n)
  common /work/ w(300), k
  do k = 1, n ! plan: -threads
    call add_common(a(1, k), m)
    do i = 1, m
      a(i, k) = a(i, k) + 1
    end do
  end do
end

subroutine array_through_common(a, m, n)
  real a(m, n)
  common /work/ w(300), k
  do j = 1, n ! plan: -threads
    do i = 1, m
      w(i) = i + j
    end do
    call add_common(a(1, j), m)
  end do
end

subroutine largest(x, n, top)
  real x(*)
  top = 0
  do i = 1, n
    top = max(top, x(i))
  end do
end

subroutine scalar_result(a, m, n)
  real a(m, n)
  do j = 1, n ! plan: threads
    call largest(a(1, j), m, top)
    do i = 1, m
      a(i, j) = a(i, j)/top
    end do
  end do
end

subroutine add_count(x, n)
  real x(*)
  data count /0./
  count = count + 1
  do i = 1, n
    x(i) = x(i) + count
  end do
end

subroutine counted_calls(a, m, n)
  real a(m, n)
  do j = 1, n ! plan: -threads
    call add_count(a(1, j), m)
  end do
end

subroutine tick
  logical timers
  common /clock/ ticks, timers
  data calls /0./
  calls = calls + 1
  ticks = ticks + calls
end

subroutine timed(a, m, n)
  real a(m, n)
  logical timers
  common /clock/ ticks, timers
  do j = 1, n ! plan: threads
    if (timers) call tick
    do i = 2, m
      a(i, j) = sqrt(a(i, j) + a(i - 1, j))
    end do
  end do
end

! With first = 1, each trip reads the flux that the one before left in element 0.
subroutine fluxes(a, m, n, first, last)
  real a(m, n), flux(0:300)
  integer first
  flux(0) = 0
  do j = 1, n ! plan: threads
    do i = 1, m
      flux(i) = a(i, j)**2
    end do
    do i = first, last
      a(i, j) = flux(i + 1) - flux(i - 1)
    end do
    flux(0) = j
  end do
end

subroutine rows(b, m, n, ld)
  real b(*)
  do j = 1, n ! plan: threads
    do i = 1, m
      b(i + (j - 1)*ld) = 0.5*b(i + (j - 1)*ld) + j
    end do
  end do
end
