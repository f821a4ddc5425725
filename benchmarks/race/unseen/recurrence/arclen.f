C     Length along a polygon.
C
C     family: recurrence
C     type: double
C     rank: 1
C     small: 1200
C     large: 800011
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      C(1) = 0.0D0
      DO 10 I = 2, N
         C(I) = C(I-1) + DSQRT((A(I) - A(I-1))**2 + (B(I) - B(I-1))**2)
   10 CONTINUE
      END
