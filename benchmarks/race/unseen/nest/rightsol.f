C     Solves X*U = B for an upper triangular U, row by row.
C
C     family: nest
C     type: double
C     rank: 2
C     small: 72
C     large: 480
C     data: A=spd
C     reset: B
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N,N), B(N,N), C(N,N), D(N,N), E(N,N)
      DIMENSION IP(N), S(8)
      DO I = 1, N
         DO J = 1, N
            T = B(I,J)
            DO K = 1, J-1
               T = T - B(I,K)*A(K,J)
            END DO
            B(I,J) = T/A(J,J)
         END DO
      END DO
      END
