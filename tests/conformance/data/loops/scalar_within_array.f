C     A scalar argument that lies within an array argument, of its own
C     type or of another.
      PROGRAM WITHIN
      PARAMETER (N = 100)
      REAL Z(N)
      INTEGER IZ(N)
      EQUIVALENCE (Z, IZ)
      CALL FILL(Z, N)
      IZ(5) = 60
      CALL CLEAR(IZ(5), Z)
      PRINT *, Z(5), Z(60), Z(61)
      CALL FILL(Z, N)
      IZ(20) = 7
      CALL SPREAD(N, IZ(20), Z)
      PRINT *, Z(19), Z(20), Z(21), Z(N)
      CALL FILL(Z, N)
      CALL MARK(N, Z(30), IZ)
      PRINT *, IZ(29), IZ(30), IZ(31), IZ(N)
      CALL FILL(Z, N)
      CALL TOTAL(N, Z(40), Z)
      PRINT *, Z(40)
      END

      SUBROUTINE CLEAR(N, X)
      REAL X(*)
      DO 10 I = 1, N
   10    X(I) = 0
      END

      SUBROUTINE SPREAD(N, K, X)
      REAL X(*)
      DO 10 I = 1, N
   10    X(I) = MIN(K, 1000)
      END

      SUBROUTINE MARK(N, S, IX)
      INTEGER IX(*)
      DO 10 I = 1, N
   10    IX(I) = S
      END

      SUBROUTINE TOTAL(N, S, X)
      REAL X(*)
      DO 10 I = 1, N
   10    S = S + X(I)
      END

      SUBROUTINE FILL(X, N)
      REAL X(N)
      DO 10 I = 1, N
   10    X(I) = I
      END
