C     Second derivatives of a natural cubic spline on an even grid.
C
C     family: recurrence
C     type: double
C     rank: 1
C     small: 1000
C     large: 500009
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      B(1) = 0.0D0
      C(1) = 0.0D0
      DO 10 I = 2, N-1
         P = 0.5D0*B(I-1) + 2.0D0
         B(I) = -0.5D0/P
         C(I) = (3.0D0*(A(I+1) - 2.0D0*A(I) + A(I-1)) - 0.5D0*C(I-1))/P
   10 CONTINUE
      B(N) = 0.0D0
      DO 20 K = N-1, 1, -1
         B(K) = B(K)*B(K+1) + C(K)
   20 CONTINUE
      END
