! Strings whose length is deferred, changes from element to element, or is more than a stack holds.
program strings
  implicit none
  interface
    subroutine extend(text, list)
      character(:), allocatable, optional :: text, list(:)
    end subroutine
    recursive function stars(n) result(text)
      integer :: n
      character(:), allocatable :: text
    end function
  end interface
  character(:), allocatable :: text, list(:)
  character(5) :: words(3) = ['abcde', 'fghij', 'klmno']
  integer :: i

  call show(list)
  text = 'ab'
  list = [text, 'cd']
  call extend(text)
  call extend(list=list)
  call show(list)
  print *, text, stars(3)

  forall (i = 1:3) words(i)(1:i + 1) = words(4 - i)(i:2 * i - 1)
  print *, words
  forall (i = 1:3) words(i) = trim(words(4 - i)(1:i)) // '*'
  words(1) = words(1)(2:2) // words(1)(1:1) // words(2)
  print *, words

  text = repeat('x', 9000000)
  text = text // 'y'
  text(:) = 'w' // text
  print *, len(text), text(1:2), index(text // 'z', 'z', back=.true.), len_trim(adjustl(text))
  print *, same(text) == text
contains
  subroutine show(list)
    character(*), optional :: list(:)
    if (present(list)) print *, list, len(list)
  end subroutine
  function same(text)
    character(*) :: text
    character(len(text)) :: same
    same = text
  end function
end program

subroutine extend(text, list)
  character(:), allocatable, optional :: text, list(:)
  if (present(list)) list = list // '?'
  if (.not. present(text)) return
  text = text // '!'
end subroutine

recursive function stars(n) result(text)
  character(:), allocatable :: text
  text = ''
  if (n > 0) text = '*' // stars(n - 1)
end function
