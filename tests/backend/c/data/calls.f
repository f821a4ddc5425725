C     Calls that disagree, procedures as arguments, entries, statement
C     functions, and the order in which functions are called.
      PROGRAM CALLS
      INTRINSIC SQRT, IABS, LEN, CCOS, ATAN2
      EXTERNAL CUBE, SAY
      DOUBLE PRECISION D(2), HALF
      DIMENSION TABLE(2, 2)
      COMMON /SCALE/ FACTOR
      LOGICAL ODD
      DATA TABLE /1., 2., 3., 4./
      SCALED(X) = FACTOR*X + SHIFT
      LOOKUP(I) = TABLE(I, K) + SCALED(X)
      DRAWN(N) = N*NEXT(K) + N
      FACTOR = 2
      SHIFT = 0.5
      X = 3
      K = 2
      WRITE (*, *) SCALED(SCALED(1.)), LOOKUP(1)
      Y = DRAWN(K)
      WRITE (*, *) Y, K
      CALL THREE(NEXT(K), NEXT(K), NEXT(K))
      J = MAX(10*NEXT(K), NEXT(K))
      WRITE (*, *) J, NEXT(K), K, CMPLX(NEXT(K), NEXT(K))
      CALL USE(SQRT, IABS, LEN, CCOS, ATAN2)
      CALL RELAY(CUBE, SAY)
      CALL CLEAR(D, 4)
      CALL CLEAR(X, 1)
      CALL THREE(4HABCD, X, K, 'spare')
      WRITE (*, *) D, X, K, WHOLE(2.5), HALF(7), ODD(3), ODD(4)
      J = 1
      CALL SAME(J, J)
      END

      FUNCTION NEXT(K)
      K = K + 1
      NEXT = K
      END

      SUBROUTINE THREE(I, J, K)
      WRITE (*, *) I, J, K
      END

      SUBROUTINE USE(F, IG, IH, C, TWO)
      COMPLEX C
      WRITE (*, *) F(2.), IG(-3), IH('four'), C((1., 1.)), TWO(1., 2.)
      END

      SUBROUTINE RELAY(F, S)
      EXTERNAL F, S
      CALL FINAL(F, S)
      END

      SUBROUTINE FINAL(F, S)
      CALL S('cube', F(1.5))
      END

      FUNCTION CUBE(X)
      CUBE = X**3
      END

      SUBROUTINE SAY(TEXT, X)
      CHARACTER*(*) TEXT
      WRITE (*, *) TEXT, X
      END

      SUBROUTINE CLEAR(L, N)
      DIMENSION L(1)
      DO 10 I = 1, N
         L(I) = 0
   10 CONTINUE
      END

      FUNCTION WHOLE(X)
      DOUBLE PRECISION HALF
      LOGICAL ODD
      WHOLE = AINT(X)
      RETURN
      ENTRY HALF(N)
      HALF = N/2D0
      RETURN
      ENTRY ODD(N)
      ODD = MOD(N, 2) .EQ. 1
      END

      SUBROUTINE SAME(I, J)
      I = 5
      WRITE (*, *) J
      END
