C     Every bit of Fortran's arithmetic, printed in hexadecimal.
      PROGRAM ARITH
      DOUBLE PRECISION V(9), ZERO
      DATA V /1.1D0, -2.7D0, 0D0, 0.5D0, -2.5D0, 1D-3, 7.3D5, 3D0, 0D0/
      ZERO = V(3)
      V(9) = -ZERO
      DO 20 I = 1, 9
         DO 10 J = 1, 9
            CALL REALS(V(I), V(J), REAL(V(I)), REAL(V(J)), I - J)
            CALL CPLX(DCMPLX(V(I), V(J)), DCMPLX(V(J), 0.3D0), I - J)
            CALL INTS(7*I - 30, 2*J - 9, J - 1)
   10    CONTINUE
   20 CONTINUE
      DO 30 X = 0.1, 1.0, 0.1
         WRITE (*, '(Z9)') X
   30 CONTINUE
      WRITE (*, '(Z9)') X
      ISEED = 1
      DO 40 I = 1, 8
         CALL RANDU(ISEED, K)
         WRITE (*, *) ISEED, K
   40 CONTINUE
      END

C     Generators that count on INTEGERs wrapping around.
      SUBROUTINE RANDU(IX, IY)
      DATA MULT /69069/
      IX = IX*65539
      IF (IX .LT. 0) IX = IX + 2147483647 + 1
      IY = MULT*IX + 2000000000
      IF (IY .LT. 0) IY = 0
      END

      SUBROUTINE REALS(A, B, X, Y, N)
      DOUBLE PRECISION A, B
      INTEGER*8 LONG
      LONG = N
      WRITE (*, 1) A**2, A**3, A**7, (A + B)**2, A**N, A**LONG, A**(-1)
      WRITE (*, 1) A**(-3), ABS(A)**B, A*B + A, A - (B - A), -A*B
      WRITE (*, 1) MAX(A, B), MIN(A, B), MAX(B, A, 1D0), SIGN(A, B)
      WRITE (*, 1) DIM(A, B), AINT(A), ANINT(A), DPROD(X, Y), X*A
      WRITE (*, 2) X**N, X**5, X/3, X*Y - Y, SQRT(ABS(X)), EXP(X/1E5)
      WRITE (*, 2) SIN(X), ATAN(X), TANH(X), AMAX0(N, 2), X + N
      WRITE (*, 1) BESJ0(A), BESJN(2, B), BESY1(1 + A*A), ERF(A)
      IF (B .NE. 0) WRITE (*, 1) MOD(A, B), MODULO(A, B), ATAN2(A, B)
      WRITE (*, 1) SCALE(A, N), FRACTION(A), SPACING(A), NEAREST(A, -1.)
      WRITE (*, *) NINT(A), INT(A), FLOOR(A), CEILING(X), MAX1(X, Y),
     &   EXPONENT(A), ISNAN(A), TRANSFER(X, 1)
    1 FORMAT (7Z17)
    2 FORMAT (7Z9)
      END

      SUBROUTINE CPLX(A, B, N)
      DOUBLE COMPLEX A, B, R(10)
      COMPLEX C, D
      C = A
      D = B
      R(1) = A*B
      R(2) = A/B
      R(3) = B**N
      R(4) = A**2 + (A + B)**2
      R(5) = B**(-1)
      R(6) = DBLE(B)*A - 2
      R(7) = C/D + C*D
      R(8) = SQRT(A) + CONJG(C)
      R(9) = DCMPLX(ABS(A), AIMAG(C))
      R(10) = -A/3
      WRITE (*, '(4Z17)') R
      WRITE (*, *) A .EQ. B, INT(C), D**3
      END

      SUBROUTINE INTS(I, J, K)
      INTEGER*1 TINY
      INTEGER*2 SHORT
      INTEGER*8 LONG
      LOGICAL P, Q
      LOGICAL*1 R
      TINY = I
      SHORT = I*900
      LONG = I*10000000000_8
      WRITE (*, *) I/J, MOD(I, J), MODULO(I, J), SIGN(I, J), DIM(I, J),
     &   2*MOD(I, J), J**K, J**(-K), 2**K, I**3, -I**2, I - (-J)
      WRITE (*, *) IAND(I, J) + 1, IOR(I, J), IEOR(I, J), NOT(I),
     &   ISHFT(I, J), ISHFT(TINY, J/2), ISHFT(SHORT, J), ISHFT(LONG, J)
      WRITE (*, *) ISHFTC(I, J/2, 8), IBITS(I, K, 5), IBSET(I, K),
     &   IBCLR(LONG, K), BTEST(I, K), RSHIFT(I, K), LSHIFT(I, K)
      WRITE (*, *) POPCNT(SHORT), LEADZ(I), TRAILZ(LONG), ABS(LONG),
     &   MAX(LONG, 3_8), SHIFTR(I, K)
      P = I .GT. J
      Q = K .LT. 4
      R = P
      WRITE (*, *) P .EQV. Q, .NOT. P .NEQV. Q, P .OR. Q .AND. .NOT. R,
     &   .NOT. (P .OR. Q), I .LT. 0 .EQV. J .LT. 0, MERGE(I, J, P) + 1
      END
