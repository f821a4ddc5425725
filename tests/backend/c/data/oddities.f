C     What is legal, or tolerated, and seldom seen.
      PROGRAM ODD
      IMPLICIT DOUBLE PRECISION (D)
      CHARACTER*10 A, B(2), EMPTY*0, NUMRAL
      INTEGER*8 LONG
      INTEGER*2 SHORT, SHORTS(4)
      INTEGER NONE(0)
      LOGICAL L
      LOGICAL*8 WIDE
      COMPLEX C
      DIMENSION DD(1), I(2, 2), J(2, 2, 2), IO(1)
      COMMON /SKEW/ I1, IA(4)
      COMMON /NAMES/ HERE, STOP, TEXT(2, 2), REAL
      EQUIVALENCE (IA(2), DD)
      PARAMETER (NULL = 0, INT_MAX = 3, MOST = -2147483647 - 1)
      PARAMETER (DTHIRD = 1D0/3, NEG = -4)
      SEVEN() = 7
      SECOND(X, Y) = Y
      DATA SHORTS /4*-3/
      I(1, 2) = 1 - NEG
      J(2, 2, 2) = MOST
      IO(1) = 6
      TEXT(1, 2) = -NEG
      DD(1) = DTHIRD
      WRITE (IO(1), *, IOSTAT=SHORT) I(1.2, 2), J(2, 2, 2), TEXT(1, 2)
      WRITE (*, *) NULL, INT_MAX, DD, SEVEN(), SECOND(1., 2.), NONE, ''
      C = 2
      WRITE (*, *) C**2.5 + 2**C + C**(1, 1) - 3*C/2, -C, DBLE(C)
      WIDE = .TRUE.
      K = WIDE
      L = 5
      WRITE (*, *) L .XOR. WIDE, K
      SHORT = 7
      DO SHORT = 1, SHORT, 3
         PRINT *, MAX(SHORT, 3), ISHFT(SHORT, 1), -SHORT, 2**SHORT
      END DO
      DO LONG = 5000000000_8, 4999999998_8, -1
         PRINT *, LONG, SHORT
      END DO
      DO M = 1.7, 2.9
         PRINT *, M, (D, D = 1, 0, -0.5D0)
      END DO
      EMPTY = 'abc'
      A = EMPTY
      A(3:2) = 'q'
      B(2) = A(1:0)//'(I4)'
      IF (EMPTY .EQ. ' ') PRINT B(2), LEN(EMPTY)
      PRINT '(1X,'//'I3)', 4
      X = 1
      X = X
      IF (X) 5, 5, 5
    5 CALL SECND(SHORTS, 2)
      CALL FIRST
      CALL PING(2)
      A = NUMRAL(1)
      PRINT *, A
      END

      CHARACTER*10 FUNCTION NUMRAL(N)
      WRITE (NUMRAL(1:5), '(I5)') N
      NUMRAL(6:) = 'end'
      END

      SUBROUTINE FIRST
      INTEGER*2 Q(N, *)
      PRINT *, 'no bounds'
      RETURN
      ENTRY SECND(Q, N)
      PRINT *, Q(1, 2)
      END

      RECURSIVE SUBROUTINE PING(N)
      IF (N .GT. 0) CALL PONG(N)
      END

      RECURSIVE SUBROUTINE PONG(N)
      PRINT *, N
      CALL PING(N - 1)
      END
