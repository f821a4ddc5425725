C     Three-point smoothing in place, with the old value kept.
C
C     family: restructure
C     type: real
C     rank: 1
C     small: 5000
C     large: 2000003
C     reset: A
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT REAL (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      PREV = A(1)
      DO 10 I = 2, N-1
         HERE = A(I)
         A(I) = 0.25*PREV + 0.5*HERE + 0.25*A(I+1)
         PREV = HERE
   10 CONTINUE
      END
