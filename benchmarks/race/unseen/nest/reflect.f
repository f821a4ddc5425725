C     Applies 16 reflections to the columns of a matrix.
C
C     family: nest
C     type: double
C     rank: 2
C     small: 80
C     large: 900
C     reset: A
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N,N), B(N,N), C(N,N), D(N,N), E(N,N)
      DIMENSION IP(N), S(8)
      DO K = 1, 16
         DO J = 1, N
            T = 0
            DO I = K, N
               T = T + B(I,K)*A(I,J)
            END DO
            T = T/N
            DO I = K, N
               A(I,J) = A(I,J) - T*B(I,K)
            END DO
         END DO
      END DO
      END
