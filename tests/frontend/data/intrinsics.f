C     The types and values of intrinsics, by generic and specific name.
      PROGRAM INTRIN
      DOUBLE PRECISION D, DAPPLY
      COMPLEX C
      DOUBLE COMPLEX Z
      INTEGER*8 L, TICKS
      INTEGER*2 S
      CHARACTER*8 T, DATE
      INTRINSIC SQRT, DCOS, IABS
      SQUARE(X) = X*X
      HYPO(X, Y) = SQRT(SQUARE(X) + SQUARE(Y))
      DATA I, X, D, C, Z /-7, 2.5, -0.3D0, (3, 4), (1D0, -2D0)/
      DATA L, S, T /5000000000_8, 5, ' ab c'/
      PRINT *, IABS(I), CABS(C), CDABS(Z), DABS(D), ABS(S), HYPO(X, 6.)
      PRINT *, MAX0(I, 2, 1), AMAX0(I, 2), MAX1(X, 3.7), DMIN1(D, 1D0),
     &   MAX(X, D), MIN(L, I), MOD(L, I), DIM(X, 1.0), ISIGN(3, I)
      PRINT *, INT(X), IDINT(D), INT(L, 8), NINT(X), IDNINT(D),
     &   AINT(X), ANINT(D), FLOOR(D), CEILING(X, KIND=8), FLOAT(I)
      PRINT *, REAL(Z), REAL(D), SNGL(D), DBLE(C), DFLOAT(I), DREAL(Z),
     &   DIMAG(Z), AIMAG(C), DPROD(X, 0.1), REAL(I, KIND=8)
      PRINT *, CMPLX(D, D), CMPLX(I), CMPLX(Z), DCMPLX(X, I), DCMPLX(C),
     &   CMPLX(D, KIND=8), DCONJG(Z), C*D, C**2, X**I
      PRINT *, ALOG(X), DEXP(D), ATAN2(X=1.0, Y=X), ALOG10(X), DERF(D)
      PRINT *, IAND(I, Z'FF'), OR(I, 2), XOR(.TRUE., I .LT. 0), NOT(S),
     &   ISHFT(I, -1), RSHIFT(I, 1), ISHFTC(S, 15), IBITS(I, 1, 3),
     &   BTEST(L, 32), INT(Z'FFFFFFFF', 8), TRANSFER(X, I)
      CALL MVBITS(I, 1, 4, I, 8)
      PRINT *, I, LEN(T), LEN_TRIM(T), INDEX(T, 'b'), ICHAR(T(2:2)),
     &   INDEX(T, ' ', BACK=.TRUE.), SCAN(T, 'cb'), VERIFY(T, ' ')
      PRINT *, TRIM(ADJUSTL(T)) // REPEAT('!', 2), ACHAR(66),
     &   LGE(T, 'a'), LLT('A', 'a'), MERGE(X, 0.0, I .LT. 0)
      PRINT *, APPLY(SQRT, X), DAPPLY(DCOS, D), IAPPLY(IABS, I)
      CALL CHANGE(REAL(X))
      CALL CHANGE((X))
      PRINT *, X
      TICKS = -1
      CALL SYSTEM_CLOCK(COUNT_RATE=K)
      CALL SYSTEM_CLOCK(TICKS, RATE)
      CALL DATE_AND_TIME(DATE=DATE)
      CALL CPU_TIME(D)
      PRINT *, K, TICKS .GE. 0, RATE, LEN_TRIM(DATE), D .GE. 0, IARGC()
      END

      FUNCTION APPLY(F, X)
      APPLY = F(X)
      END

      DOUBLE PRECISION FUNCTION DAPPLY(COS, X)
      DOUBLE PRECISION COS, X
      DAPPLY = COS(X) + 1
      END

      FUNCTION IAPPLY(IFUN, I)
      IAPPLY = IFUN(I)
      END

      SUBROUTINE CHANGE(X)
      X = 0
      END
