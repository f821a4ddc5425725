C     Each row scaled to zero mean and unit length, written by rows.
C
C     family: nest
C     type: real
C     rank: 2
C     small: 100
C     large: 1500
C
      SUBROUTINE KERNEL(N, A, B, C, D, E, IP, S)
      INTEGER N, IP(N), I, J
      REAL A(N,N), B(N,N), C(N), D(N), E(N), S(8), AVG, VAR
      DO 40 I = 1, N
         AVG = 0
         DO 10 J = 1, N
   10       AVG = AVG + B(I,J)
         AVG = AVG/N
         VAR = 0
         DO 20 J = 1, N
   20       VAR = VAR + (B(I,J) - AVG)**2
         DO 30 J = 1, N
   30       A(I,J) = (B(I,J) - AVG)/SQRT(VAR)
   40 CONTINUE
      END
