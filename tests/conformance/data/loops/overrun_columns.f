C     Subscripts that run from one column into another, by an amount
C     that only the caller knows.
      PROGRAM OVERRN
      PARAMETER (N = 300, M = 200)
      INTEGER A(N,M), IP(N)
      DO 10 I = 1, N
         IP(I) = I - N
   10 CONTINUE
      DO 20 K = 0, N, N/2
         CALL FILL(A, N*M)
         CALL BEHIND(A, N, M, K)
         CALL SHOW(A, N*M)
         CALL AHEAD(A, N, M, N + K)
         CALL SHOW(A, N*M)
         LD = N
         CALL MOVED(A, LD, M, K)
         CALL SHOW(A, N*M)
         CALL ALONG(A, N, K + N - 1)
         CALL SHOW(A, N*M)
         CALL LISTED(A, N, M, IP)
         CALL SHOW(A, N*M)
         CALL DATUM(A, N, M, K)
         CALL SHOW(A, N*M)
         CALL PLANES(A, N/2, 2, M, K/N)
         CALL SHOW(A, N*M)
   20 CONTINUE
      END

      SUBROUTINE BEHIND(A, N, M, K)
      INTEGER A(N,*)
      DO 10 J = 2, M
      DO 10 I = 1, N
   10    A(I,J) = IAND(A(I,J) + A(I-K,J), 1023)
      END

      SUBROUTINE AHEAD(A, LD, M, N)
      INTEGER A(LD,*)
      DO 10 I = 1, N
      DO 10 J = 1, M - 1
   10    A(I,J) = IAND(3*A(I,J) + I, 1023)
      END

      SUBROUTINE MOVED(A, LD, M, K)
      INTEGER A(LD,*)
      N = LD
      LD = 4*LD
      DO 10 J = 2, M
      DO 10 I = 1, N
   10    A(I,J) = IAND(A(I,J) + 3*A(I-K,J), 1023)
      END

      SUBROUTINE ALONG(A, LD, N)
      INTEGER A(LD,*)
      DO 10 I = 2, N
   10    A(I-1,2) = A(I-2+LD,1) + 1
      END

      SUBROUTINE LISTED(A, N, M, IP)
      INTEGER A(N,*), IP(*)
      DO 10 J = 2, M
      DO 10 I = 1, N
   10    A(I,J) = IAND(A(I,J) + A(IP(I),J), 1023)
      END

      SUBROUTINE DATUM(A, N, M, K)
      INTEGER A(N,*)
      DO 10 J = 2, M
      DO 10 I = 1, N
         L = I - K*INT(SQRT(REAL(IAND(A(I,J), 3))))
   10    A(I,J) = IAND(A(I,J) + A(L,J), 1023)
      END

      SUBROUTINE PLANES(A, L, N, M, K)
      INTEGER A(L,N,*)
      DO 10 JK = 2, M
      DO 10 J = 1, N
      DO 10 I = 1, L
   10    A(I,J,JK) = IAND(A(I,J,JK) + A(I,J-K,JK), 1023)
      END

      SUBROUTINE FILL(A, N)
      INTEGER A(N)
      DO 10 I = 1, N
   10    A(I) = MOD(7*I, 1013)
      END

      SUBROUTINE SHOW(A, N)
      INTEGER A(N)
      K = 0
      DO 10 I = 1, N
   10    K = MOD(31*K + A(I), 1000003)
      PRINT *, K
      END
