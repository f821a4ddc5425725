C     Where a signal changes sign.
C
C     family: restructure
C     type: integer
C     rank: 1
C     small: 3800
C     large: 1800017
C     data: A=-100:100
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT INTEGER (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      K = 0
      DO 10 I = 2, N
         IF (A(I)*A(I-1) .GE. 0) GO TO 10
         K = K + 1
         B(K) = I
   10 CONTINUE
      S(1) = K
      END
