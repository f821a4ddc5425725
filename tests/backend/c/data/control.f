C     Loops and branches.
      PROGRAM FLOW
      INTEGER*2 SHORT
      INTEGER LIMITS(4)
      CHARACTER*3 WORDS(4)
      DATA WORDS /'ant', 'bee', 'cow', 'zoo'/
      N = 0
      DO 10 I = 2147483600, 2147483647, 20
         N = N + 1
   10 CONTINUE
      DO 20 SHORT = 10, 1, -4
         N = N + SHORT
   20 CONTINUE
      I = 3
      DO 30 I = I + 1, 2*I + 1
         N = N + 100
   30 CONTINUE
      DO 35 I = I, 9
         IF (I .EQ. I) N = N + 1
   35 CONTINUE
      WRITE (*, *) N, SHORT, I
C     An extended range.
      DO 50 K = 1, N/100
         IF (MOD(K, 2) .EQ. 0) GO TO 60
   40    N = N + K
   50 CONTINUE
      GO TO 70
   60 N = 2*N
      GO TO 40
   70 WRITE (*, *) N
      LIMITS(1) = 4
      CALL SHRINK(LIMITS(1), LIMITS)
      OUTER: DO J = 1, 4
         DO L = 1, 4
            SELECT CASE (J*L)
            CASE (2, 3)
               CYCLE OUTER
            CASE (4)
               EXIT
            CASE (9)
               EXIT OUTER
            CASE DEFAULT
               WRITE (*, *) J, L
            END SELECT
         END DO
         SELECT CASE (WORDS(J))
         CASE (:'b')
            WRITE (*, *) 'early'
         CASE ('bee', 'd':)
            WRITE (*, *) 'late'
         END SELECT
      END DO OUTER
      X = -2
      ASSIGN 90 TO LABEL
      ASSIGN 1 TO IFMT
   80 X = X + 1
      IF (X*2) 81, 82, 83
   81 WRITE (*, IFMT) X
      ASSIGN 2 TO IFMT
      GO TO 80
   82 WRITE (*, IFMT) X
      IF (X) 83, 80, 83
   83 GO TO LABEL, (80, 90)
   90 WRITE (*, *) 'done'
      STOP
    1 FORMAT (' first', F5.1)
    2 FORMAT (' second', F5.1)
      END

      SUBROUTINE SHRINK(N, L)
      DIMENSION L(*)
      DO 10 I = 1, N
         L(I) = -I
   10 CONTINUE
      WRITE (*, *) I, L(1), L(4)
      END
