C     A DC-blocking filter.
C
C     family: recurrence
C     type: real
C     rank: 1
C     small: 3900
C     large: 1400003
C     scalars: 0.97
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT REAL (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      XOLD = 0.0
      Y = 0.0
      DO 10 I = 1, N
         Y = A(I) - XOLD + S(1)*Y
         XOLD = A(I)
         B(I) = Y
   10 CONTINUE
      END
