C     Manhattan distances between the rows of two tables.
C
C     family: nest
C     type: real
C     rank: 2
C     small: 80
C     large: 600
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      INTEGER N, IP(N), I, J, K
      REAL A(N,N), B(N,N), C(N,N), D(N), E(N), S(8)
      DO I = 1, N
         DO J = 1, N
            A(I,J) = 0
            DO K = 1, N
               A(I,J) = A(I,J) + ABS(B(I,K) - C(J,K))
            END DO
         END DO
      END DO
      END
