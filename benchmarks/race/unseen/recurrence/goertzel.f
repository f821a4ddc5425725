C     One frequency of a signal, by Goertzel's method.
C
C     family: recurrence
C     type: double
C     rank: 1
C     small: 3000
C     large: 1300021
C     scalars: 0.9
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION A(N), B(N), C(N), D(N), E(N), IP(N), S(8)
      Q1 = 0.0D0
      Q2 = 0.0D0
      DO 10 I = 1, N
         Q0 = S(1)*Q1 - Q2 + A(I)
         Q2 = Q1
         Q1 = Q0
   10 CONTINUE
      S(2) = (Q1*Q1 + Q2*Q2 - S(1)*Q1*Q2)/N
      END
