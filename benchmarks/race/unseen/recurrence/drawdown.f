C     The fall of a series from its highest value so far.
C
C     family: recurrence
C     type: double
C     rank: 1
C     small: 1700
C     large: 1000003
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      TOP = A(1)
      DO 10 I = 1, N
         IF (A(I) .GT. TOP) TOP = A(I)
         B(I) = TOP - A(I)
   10 CONTINUE
      END
