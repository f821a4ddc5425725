C     Velocities from the stresses of the trip before.
C
C     family: restructure
C     type: double
C     rank: 1
C     small: 1000
C     large: 600011
C     scalars: 0.3 0.2
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      DO 10 I = 2, N-1
         C(I) = A(I) + S(1)*(D(I-1) - B(I))
         D(I) = B(I) + S(2)*(E(I+1) - E(I))
   10 CONTINUE
      END
