C     Strings: lengths, padding, temporaries, functions. Text that C
C     could take for its own: */ /* ??/
C     and a backslash at the end \
      PROGRAM STRING
      CHARACTER*12 S, T(2, 0:2)*3, TWICE, UPPER*5
      CHARACTER*1 C, LAST
      CHARACTER*4 PAIR, A*2
      CHARACTER*(*) HELLO
      PARAMETER (HELLO = 'Hello, "world"??/ %s\')
      EXTERNAL TWICE
      DATA T /'a', 'bb', 3*'ccc', 'dddd'/
      PAIR(A) = A//A
      LAST(S) = S(LEN_TRIM(S):)
      S = HELLO
      S = S(3:)//S(1:2)
      CALL SHOW(S)
      S(2:) = S
      CALL SHOW(S)
      DO 10 I = 0, 4
         CALL SHOW(S(3:I)//'|'//HELLO(I + 1:2*I))
         CALL SHOW(T(MOD(I, 2) + 1, I/2)(2:))
   10 CONTINUE
      CALL SHOW(TWICE('xy')//TWICE(TWICE('z')))
      CALL SHOW(UPPER('mixed'))
      CALL SHOW(PAIR('abc')//PAIR('d')//LAST('the end'))
      CALL SHOW(TRIM(T(1, 0))//ADJUSTR(T(2, 0))//ADJUSTL('  x'))
      CALL SHOW(REPEAT('ab', I)//CHAR(I + 60))
      CALL SHOW(HELLO)
      CALL APPLY(TWICE)
      CALL AUTO(S, 5)
      C = CHAR(200)
      WRITE (*, *) ICHAR(C), C .GT. 'a', C .EQ. 'a', S .LT. S//'!'
      WRITE (*, *) INDEX(HELLO, 'l'), INDEX(HELLO, 'l', .TRUE.),
     &   INDEX(S, ''), SCAN(S, 'ow'), VERIFY(S, 'lo'), LEN(S(4:I - 3))
      I = 0
      DO WHILE (S(1:I)//'!' .NE. 'lllo!')
         I = I + 1
      END DO
      IF (I .EQ. 0) THEN
         CALL SHOW('zero')
      ELSE IF (TWICE(S(1:I)) .EQ. 'lllo') THEN
         CALL SHOW('once')
      ELSE IF (TWICE(S(1:I)) .EQ. 'lllolllo') THEN
         CALL SHOW('twice')
      ELSE
         CALL SHOW('other')
      END IF
      DO WHILE (TWICE(S(1:I))//TRIM(S) .EQ. S)
      END DO
      K = 0
      CALL SHOW(HELLO(NEXT(K):5))
      WRITE (*, *) K, T
      END

      SUBROUTINE SHOW(S)
      CHARACTER*(*) S
      WRITE (*, '(I3,3A)') LEN(S), ' [', S, ']'
      END

      CHARACTER*(*) FUNCTION TWICE(S)
      CHARACTER*(*) S
      TWICE = TRIM(S)//S
      END

      CHARACTER*5 FUNCTION UPPER(S)
      CHARACTER*5 S, LOWER
      DO 10 I = 1, 5
         UPPER(I:I) = CHAR(ICHAR(S(I:I)) - 32)
   10 CONTINUE
      RETURN
      ENTRY LOWER(S)
      LOWER = S
      END

      SUBROUTINE APPLY(F)
      CHARACTER*12 F
      CALL SHOW(F('pass'))
      END

      SUBROUTINE AUTO(S, N)
      CHARACTER*(*) S
      CHARACTER*(N) PART, PARTS(N)
      PART = S
      PARTS(2) = PART(2:)
      PARTS(3) = 'next'
      CALL SHOW(PART//PARTS(2)//PARTS(3))
      END

      FUNCTION NEXT(K)
      K = K + 1
      NEXT = K
      END
