C     A grid restricted by full weighting to one of half the size.
C
C     family: nest
C     type: double
C     rank: 2
C     small: 100
C     large: 1500
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      INTEGER N, IP(N), I, J
      DOUBLE PRECISION A(N,N), B(N,N), C(N), D(N), E(N), S(8)
      DO J = 1, (N - 1)/2
         DO I = 1, (N - 1)/2
            A(I,J) = 0.25D0*B(2*I,2*J)
     &         + 0.125D0*(B(2*I-1,2*J) + B(2*I+1,2*J)
     &                  + B(2*I,2*J-1) + B(2*I,2*J+1))
     &         + 0.0625D0*(B(2*I-1,2*J-1) + B(2*I+1,2*J-1)
     &                   + B(2*I-1,2*J+1) + B(2*I+1,2*J+1))
         END DO
      END DO
      END
