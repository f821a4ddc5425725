C     Labels in awkward places, and every way of reaching them.
      PROGRAM BRANCH
      CHARACTER*3 WORD
      K = 0
      DO 10 I = 1, 4
         IF (I .EQ. 3) GO TO 10
         DO 10 J = 1, 2
            K = 3*K + J
   10 CONTINUE
      PRINT *, K, I, J

C     The extended range of a loop: out, and back in.
      DO 30 I = 9, K/100, -4
         ASSIGN 20 TO NEXT
         GO TO 900
   20    K = K + I
         ASSIGN 30 TO NEXT
         IF (I .EQ. 5) GO TO 900
   30 CONTINUE
      PRINT *, K, I

      DO I = 1, 3
         IF (I .GT. 1) THEN
            IF (I .EQ. 2) GO TO 40
            GO TO 50
   40    END IF
         K = K + I
   50 END DO
      DO 60, WHILE (K .GT. 10)
   60 K = K/3
      DO 70 E1 = 1, 2, 0.5
   70 IF (E1 .GT. 1) K = K + 1
      ASSIGN 80 TO IFORM
      PRINT IFORM, K
   80 FORMAT (1X, 4HK'S:, I4, "'", 2H )/' end')

      OUTER: DO I = 1, 6
         DO J = 1, 6
            SELECT CASE (I*J)
            CASE (:1, 4)
               CYCLE
            CASE (5:6)
               CYCLE OUTER
            CASE DEFAULT
               K = K + J
            CASE (12)
               EXIT OUTER
            END SELECT
         END DO
      END DO OUTER
      WORD = 'no'
      SELECT CASE (WORD)
      CASE ('a':'m')
         K = 0
      CASE ('no', 'yes')
         K = -K
      END SELECT
      PRINT *, K, I, J, FACT(5), WHOLE(2.5), IPART(2.5)
      CALL LEAVE(2, *100, *110)
  100 STOP 1
  110 GO TO (100, 120), 2
  120 IF (K) 999, 100, 100
  900 K = 2*K
      GO TO NEXT, (20, 30)
  999 END

      SUBROUTINE LEAVE(N, *, *)
      RETURN N
      END SUBROUTINE LEAVE

      RECURSIVE FUNCTION FACT(N) RESULT (F)
      INTEGER, INTENT(IN) :: N
      F = 1
      IF (N .GT. 1) F = N*FACT(N - 1)
      END

      FUNCTION WHOLE(X)
      WHOLE = X
      RETURN
      ENTRY IPART(X)
      IPART = X
      END
