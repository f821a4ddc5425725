C     The first place where two iterates still differ.
C
C     family: restructure
C     type: double
C     rank: 1
C     small: 1900
C     large: 1200007
C     data: A=ramp B=-0.05:0
C     scalars: 0.93
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      DO 10 I = 1, N
         IF (DABS(A(I) - B(I)) .GT. S(1)) GO TO 20
   10 CONTINUE
   20 S(2) = I
      END
