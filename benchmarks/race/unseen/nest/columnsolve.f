C     A tridiagonal solve down each column, with a work vector.
C
C     family: nest
C     type: double
C     rank: 2
C     small: 64
C     large: 1000
C     data: B=3:4
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      INTEGER N, IP(N), I, J
      DOUBLE PRECISION A(N,N), B(N,N), C(N,N), D(N,N), E(N), S(8)
      DOUBLE PRECISION G(1000), P
      DO J = 1, N
         P = B(1,J)
         A(1,J) = D(1,J)/P
         DO I = 2, N
            G(I) = C(I-1,J)/P
            P = B(I,J) - C(I,J)*G(I)
            A(I,J) = (D(I,J) - C(I,J)*A(I-1,J))/P
         END DO
         DO I = N - 1, 1, -1
            A(I,J) = A(I,J) - G(I+1)*A(I+1,J)
         END DO
      END DO
      END
