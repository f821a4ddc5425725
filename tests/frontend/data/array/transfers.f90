! Arrays in input and output, and the intrinsics that deal with the system.
program transfers
  integer :: i, j, n, k(3, 3), order(3), status, length, seed_size, values(8)
  integer(8) :: clock(8)
  integer, allocatable :: seed(:)
  real :: x(4), y(2, 2)
  character(len=12) :: lines(4), text
  character(len=4) :: pieces(3)
  namelist /group/ k, x

  k = reshape([(i, i = 1, 9)], [3, 3])
  i = 42
  print *, i, (sum(k(i, :)), maxloc(k(:, i)), (k(j, i), j = 1, count(k(:, i) > 2)), i = 1, 3)
  print *, (pack(k(:, j), k(:, j) /= 5), repeat('ab', sum(k(1, :j)) / 4), j = 1, 3)
  text = '2 3 1 7 8'
  read (text, *) n, order(:n), k(order(:n), 2)
  print *, n, order(:n), k
  read (text, *) k(1, [3, 1]), (k(2:, j), j = 1, 1)
  print *, k
  lines = '-'
  write (lines(4:2:-2), '(2i4)') k(:2, :2)
  read (lines(2::2), '(2f4.0)') x
  print *, lines, x
  pieces = ['(i2,', 'a,i3', ')   ']
  write (*, pieces(1:3)) 1, 'x', 2

  write (*, '(a)', advance='no') 'no'
  write (*, '(3i3)', advance='no') k(2, :)
  write (*, '(a)') ' end'
  open (10, status='scratch', access='stream', form='unformatted')
  write (10) k(::2, :), 'abc'
  read (10, pos=9) order
  inquire (10, pos=n, size=length)
  print *, order, n, length
  close (10)
  inquire (iolength=length) k(1, :), x, text(:3), transpose(k)
  print *, length
  open (10, status='scratch')
  write (10, '(a)') 'abcdef', '&group k(2,:) = 0, 0, 0, x(2:3) = 2*9 /'
  rewind (10)
  read (10, '(a)', advance='no', size=n, iostat=status) text
  print *, text, n, is_iostat_eor(status)
  read (10, group)
  read (10, '(a)', iostat=status) text
  print *, k, x, is_iostat_end(status)

  call random_seed(size=seed_size)
  allocate (seed(seed_size))
  seed = [(17 * i, i = 1, seed_size)]
  call random_seed(put=seed)
  call random_number(x(::2))
  call random_seed(get=seed)
  call random_number(y)
  call random_seed(put=seed)
  call random_number(x(4))
  print *, x, y
  call get_command_argument(1, text, status=status)
  call get_command_argument(0, length=length)
  call get_command(length=n)
  print *, text, status > 0, length == n, command_argument_count()
  call get_environment_variable('NO_SUCH_VARIABLE', text, length, status)
  print *, text, length, status
  call execute_command_line('exit 3', exitstat=status, cmdstat=n)
  call date_and_time(values=values)
  call date_and_time(text, values=clock)
  call system_clock(count_rate=x(1))
  print *, status, n, values(1) > 2000, clock(1) >= values(1), len_trim(text), x(1)
end program
