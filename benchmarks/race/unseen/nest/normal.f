C     Gram matrix of weighted columns, as in normal equations.
C
C     family: nest
C     type: double
C     rank: 2
C     small: 64
C     large: 600
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      INTEGER N, IP(N), I, J, K
      DOUBLE PRECISION A(N,N), B(N,N), C(N,N), D(N), E(N), S(8), T
      DO 30 J = 1, N
         DO 20 I = 1, J
            T = 0
            DO 10 K = 1, N
               T = T + D(K)*B(K,I)*B(K,J)
   10       CONTINUE
            A(I,J) = T
            A(J,I) = T
   20    CONTINUE
   30 CONTINUE
      END
