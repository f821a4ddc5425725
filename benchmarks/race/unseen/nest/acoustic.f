C     Sound on a staggered grid: two velocities and a pressure.
C
C     family: nest
C     type: real
C     rank: 2
C     small: 80
C     large: 1000
C     reset: A B C
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      DIMENSION A(N,N), B(N,N), C(N,N), D(N,N), E(N,N)
      DIMENSION IP(N), S(8)
      DO IT = 1, 12
         DO J = 2, N
            DO I = 2, N
               B(I,J) = B(I,J) - 0.3*(A(I,J) - A(I-1,J))
               C(I,J) = C(I,J) - 0.3*(A(I,J) - A(I,J-1))
            END DO
         END DO
         DO J = 1, N-1
            DO I = 1, N-1
               A(I,J) = A(I,J) - 0.3*(B(I+1,J) - B(I,J)
     &            + C(I,J+1) - C(I,J))
            END DO
         END DO
      END DO
      END
