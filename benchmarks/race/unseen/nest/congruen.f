C     The congruence D = transpose(B)*A*B.
C
C     family: nest
C     type: double
C     rank: 2
C     small: 56
C     large: 400
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N,N), B(N,N), C(N,N), D(N,N), E(N,N)
      DIMENSION IP(N), S(8)
      DO I = 1, N
         DO J = 1, N
            C(I,J) = 0
            DO K = 1, N
               C(I,J) = C(I,J) + A(I,K)*B(K,J)
            END DO
         END DO
      END DO
      DO J = 1, N
         DO I = 1, N
            T = 0
            DO K = 1, N
               T = T + B(K,I)*C(K,J)
            END DO
            D(I,J) = T
         END DO
      END DO
      END
