C     The point nearest to a given one.
C
C     family: restructure
C     type: real
C     rank: 1
C     small: 3500
C     large: 1500007
C     scalars: 0.3 -0.2
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT REAL (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      BEST = 1.0E30
      K = 0
      DO 10 I = 1, N
         R = (A(I) - S(1))**2 + (B(I) - S(2))**2
         IF (R .LT. BEST) THEN
            BEST = R
            K = I
         END IF
   10 CONTINUE
      S(3) = K
      END
