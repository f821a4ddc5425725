C     Radiative transfer along a ray, from the far end.
C
C     family: recurrence
C     type: double
C     rank: 1
C     small: 1100
C     large: 700001
C     data: A=0.01:0.5 B=0:1
C     scalars: 1
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      C(N) = S(1)
      DO 10 I = N-1, 1, -1
         TRANS = 1.0D0/(1.0D0 + A(I))
         C(I) = C(I+1)*TRANS + B(I)*(1.0D0 - TRANS)
   10 CONTINUE
      END
