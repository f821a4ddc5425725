C     Transport across a grid in one sweep, with the total absorbed.
C
C     family: nest
C     type: double
C     rank: 2
C     small: 90
C     large: 1000
C     data: B=0.5:2
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N,N), B(N,N), C(N,N), D(N,N), E(N,N)
      DIMENSION IP(N), S(8)
      TOTAL = 0
      DO J = 2, N
         DO I = 2, N
            A(I,J) = (C(I,J) + 0.6D0*A(I-1,J) + 0.4D0*A(I,J-1))
     &         /(1 + B(I,J))
            TOTAL = TOTAL + B(I,J)*A(I,J)**2
         END DO
      END DO
      S(1) = TOTAL
      END
