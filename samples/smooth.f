C     Exponential smoothing with a weight for each reading, as for readings
C     taken at uneven times. Each value needs the one before it, so Fortran
C     compilers leave the loop in SMOOTH scalar.
      PROGRAM DEMO
      PARAMETER (N = 1000, NPASS = 100000)
      DOUBLE PRECISION U(N), V(N), Y(0:N)
      DO 10 J = 1, N
         U(J) = 0.9D0 + 0.09D0*COS(DBLE(J))
         V(J) = (1 - U(J))*SIN(0.01D0*J)
   10 CONTINUE
      Y(N) = 0
      DO 20 K = 1, NPASS
         Y(0) = Y(N)
         CALL SMOOTH(N, U, V, Y)
   20 CONTINUE
      WRITE (*, '(A, 4F12.8)') 'Smoothed:', (Y(J), J = N/4, N, N/4)
      END

      SUBROUTINE SMOOTH(N, U, V, Y)
      DOUBLE PRECISION U(N), V(N), Y(0:N)
      DO 10 J = 1, N
         Y(J) = U(J)*Y(J-1) + V(J)
   10 CONTINUE
      END
