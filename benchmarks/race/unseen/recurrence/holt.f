C     Holt's smoothing of a level and a trend.
C
C     family: recurrence
C     type: real
C     rank: 1
C     small: 2600
C     large: 1100009
C     scalars: 0.4 0.2
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT REAL (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      ALEVEL = A(1)
      TREND = 0.0
      DO 10 I = 2, N
         OLD = ALEVEL
         ALEVEL = S(1)*A(I) + (1.0 - S(1))*(OLD + TREND)
         TREND = S(2)*(ALEVEL - OLD) + (1.0 - S(2))*TREND
         B(I) = ALEVEL + TREND
   10 CONTINUE
      END
