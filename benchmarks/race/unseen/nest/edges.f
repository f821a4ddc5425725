C     The strength of edges in an image, row by row.
C
C     family: nest
C     type: real
C     rank: 2
C     small: 96
C     large: 1200
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      DIMENSION A(N,N), B(N,N), C(N,N), D(N,N), E(N,N)
      DIMENSION IP(N), S(8)
      DO I = 2, N-1
         DO J = 2, N-1
            GX = A(I+1,J-1) + 2*A(I+1,J) + A(I+1,J+1)
     &         - A(I-1,J-1) - 2*A(I-1,J) - A(I-1,J+1)
            GY = A(I-1,J+1) + 2*A(I,J+1) + A(I+1,J+1)
     &         - A(I-1,J-1) - 2*A(I,J-1) - A(I+1,J-1)
            B(I,J) = ABS(GX) + ABS(GY)
         END DO
      END DO
      END
