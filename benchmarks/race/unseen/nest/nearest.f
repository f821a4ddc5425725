C     The distance from each point to the nearest of 40 centres.
C
C     family: nest
C     type: real
C     rank: 1
C     small: 900
C     large: 300007
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      DIMENSION A(N), B(N), C(N), D(N), E(N)
      DIMENSION IP(N), S(8)
      DO I = 1, N
         BEST = 1E30
         DO K = 1, 40
            R = (A(I) - C(K))**2 + (B(I) - D(K))**2
            IF (R .LT. BEST) BEST = R
         END DO
         E(I) = SQRT(BEST)
      END DO
      END
