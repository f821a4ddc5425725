C     Constant expressions and initial values. Reals are printed as
C     bits, which must be gfortran's.
      PROGRAM CONST
      INTEGER, PARAMETER :: DP = SELECTED_REAL_KIND(12), I8 = KIND(1_8)
      REAL(DP), PARAMETER :: PI = 4*ATAN(1.0_DP), TENTH = 0.1
      REAL, PARAMETER :: EPS = EPSILON(EPS), BIG = HUGE(1.0)/3
      PARAMETER (N = 2**3 - 7/2, THIRD = 1/3.0, SMALL = 10.0**(-7))
      PARAMETER (M = MOD(-7, 3) + MODULO(-7, 3)*NINT(2.5) + 2**(-1))
      COMPLEX*16 Z
      PARAMETER (Z = (1.5D0, -2)**3/(0.1, 7))
      CHARACTER*(*) HELLO
      CHARACTER*4 CUT, TEXT(3)*6
      PARAMETER (HELLO = 'it''s ' // CHAR(65), CUT = HELLO // 'X')
      LOGICAL YES
      PARAMETER (YES = 'AB' .EQ. 'AB  ' .AND. .NOT. N .GT. 5)
      INTEGER GRID(2, 0:2), WORD(3), MASK, TWICE(4)
      INTEGER(I8) LONG
      INTEGER*2 SHORT /-3/
      DOUBLE PRECISION NAME, D(2)
      DIMENSION ROW(MAX(N, 2, LEN(HELLO)))
      DATA ((GRID(I, J), J = 0, 2), I = 2, 1, -1) /1, N*2/
      DATA WORD /4HAB'D, 2HEF, 1H!/, NAME /8HHOLLERIT/
      DATA MASK /Z'FFFFFFFE'/, LONG /O'777777777777'/
      DATA TEXT(1), TEXT(2)(1:2), TEXT(2)(5:) /'ONE', 'TW', 'O'/
      DATA TEXT(3) /'TOO LONG'/, D /0.1, -2/, ROW /6*-1.5/
      DATA TWICE(3), TWICE(1), TWICE(4), TWICE(2) /3, 1, 4, 2/
      WRITE (*, '(4Z17)') PI, TENTH, Z, D, 1.1D0**7, 1D-320
      WRITE (*, '(8Z9)') EPS, BIG, THIRD, SMALL, 16777217.0, 1.1**(-5),
     &   1.00000017881393432617187499, TINY(1.0), (1.1, 2.3)*(0.7, 3.1)
      PRINT *, N, M, DP, I8, YES, HELLO, LEN(HELLO), CUT, TEXT
      PRINT *, GRID, MASK, LONG, SHORT, ROW, TWICE, -2**2, 2**3**2
      PRINT '(3A4, A8)', WORD, NAME
      PRINT *, 12/-2*3, 2**-1*4, 7 - -2, 1.EQ.1, 1.E1.GT.2., 1..LT.2
      PRINT *, DIGITS(PI), RADIX(N), RANGE(LONG), PRECISION(Z),
     &   MAXEXPONENT(EPS), MINEXPONENT(PI), BIT_SIZE(SHORT), HUGE(N),
     &   SELECTED_INT_KIND(10), SELECTED_REAL_KIND(R=40)
      END
