C     COMMON, EQUIVALENCE, DATA, and where local arrays live.
      PROGRAM STORE
      COMMON /OPEN/ CORE(1), REST(9)
      COMMON /MIXED/ N, D, TEXT
      COMMON /SET/ L(6), M
      DOUBLE PRECISION D, WIDE(2)
      CHARACTER TEXT*6, WORD*8, HALVES(2)*4
      INTEGER WHOLE(8), TAIL(4), BITS, PARTS(4), SPARSE(1000)
      COMPLEX Z(2)
      VOLATILE KEPT
      EQUIVALENCE (WHOLE(5), TAIL), (X, BITS), (WORD, HALVES)
      EQUIVALENCE (WIDE, PARTS), (L(6), LAST)
      DATA WHOLE(1), WHOLE(8) /1, 8/, TAIL(1), TAIL(2) /5, 6/
      DATA HALVES /'left', 'rite'/, Z /(1, -0.), (.1, 2E30)/
      DATA SPARSE /10*3, 900*0, 89*4, -1/, NAME /4HDATA/
      DO 10 I = 1, 10
         CORE(I) = I
   10 CONTINUE
      WRITE (*, *) REST
      X = 1.5
      WIDE(2) = 2
      CALL NEGATE(X)
      KEPT = 4
      KEPT = KEPT + 1
      WRITE (*, *) WHOLE(1), WHOLE(5), WHOLE(6), TAIL(4), BITS, PARTS(4)
      WRITE (*, *) WORD, Z, SPARSE(10), SPARSE(11), SPARSE(999), KEPT
      WRITE (*, '(A4)') NAME
      WRITE (*, *) N, D, TEXT, L, M, LAST
      DO 20 I = 1, 3
         CALL LARGE(I)
         CALL WORK(I + 2, *20)
         WRITE (*, *) 'came back'
   20 CONTINUE
      CALL DEEP(3)
      CALL INNER
      END

      BLOCK DATA
      COMMON /MIXED/ K, E, S
      COMMON /SET/ L(6), M
      DOUBLE PRECISION E
      CHARACTER*2 S(3)
      INTEGER FRONT(3)
      EQUIVALENCE (L, FRONT)
      DATA K, E, S /7, 0.1D0, 'ab', 'c', 'ef'/
      DATA FRONT /1, 2, 3/, (L(I), I = 4, 6), M /3*9, 10/
      END

      SUBROUTINE NEGATE(I)
      I = IBSET(I, 31)
      END

      SUBROUTINE LARGE(K)
      INTEGER TALLY(100000)
      TALLY(7) = TALLY(7) + K
      WRITE (*, *) TALLY(7)
      END

      SUBROUTINE WORK(N, *)
      DOUBLE PRECISION W(0:N, -N:N)
      DO 10 J = -N, N
         DO 10 I = 0, N
   10 W(I, J) = 10*I + J
      WRITE (*, '(10F6.0)') W
      IF (W(N, N) .GT. 40) RETURN 1
      END

      RECURSIVE SUBROUTINE DEEP(K)
      INTEGER OWN(300000)
      OWN(K) = K
      OWN(9) = -K
      IF (K .GT. 1) CALL DEEP(K - 1)
      WRITE (*, *) OWN(K), OWN(9)
      END

      SUBROUTINE INNER
      INTEGER A(3, 4)
      DO 10 I = 1, 12
         A(I, 1) = I
   10 CONTINUE
      WRITE (*, *) A(2, 3), A(3, 4)
      END
