C     Input and output of every kind.
      PROGRAM FILES
      CHARACTER*20 LINE, LINES(3), ANSWER(12), MESSAGE*60
      CHARACTER*4 FORM(3)
      INTEGER A(5), B(2, 0:2), HOLLER(3)
      INTEGER*2 STATUS
      INTEGER*8 BIG
      LOGICAL THERE
      LOGICAL*1 OPENED
      COMPLEX Z
      NAMELIST /GROUP/ N, B, LINE, Z, THERE
      DATA FORM /'(1X,', '5I3,', 'A)'/, HOLLER /4H(2H), 4H(,I4, 1H)/
      DATA B /1, 2, 3, 4, 5, 6/
      OPEN (10, FILE='data'//'.txt', STATUS='REPLACE', ERR=90)
      WRITE (10, *) 3, 10, 20, 30
      WRITE (10, '(A)') '1 2', 'oops'
      ENDFILE 10
      REWIND 10
      READ (10, *) N, (A(I), I = 1, N)
      BACKSPACE 10
      READ (10, *) K, A(K + 1), A(5)
      WRITE (*, FORM) A, '!'
      WRITE (*, HOLLER) N
      CALL PASSED(HOLLER)
      READ (10, *, ERR=10) (A(J), J = 1, 5)
      WRITE (*, *) 'no error'
   10 WRITE (*, *) J
   20 READ (10, '(A)', END=30) LINE
      GO TO 20
   30 INQUIRE (FILE='data.txt', EXIST=THERE, OPENED=OPENED, NUMBER=BIG,
     &   ACCESS=ANSWER(1), FORM=ANSWER(2), BLANK=ANSWER(3),
     &   POSITION=ANSWER(4), ACTION=ANSWER(5), DELIM=ANSWER(6),
     &   PAD=ANSWER(7), SEQUENTIAL=ANSWER(8), DIRECT=ANSWER(9),
     &   FORMATTED=ANSWER(10), READWRITE=ANSWER(11), DECIMAL=ANSWER(12))
      WRITE (*, *) THERE, OPENED, BIG, ANSWER
      CLOSE (10, STATUS='DELETE')
      OPEN (10, FILE='data.txt', STATUS='OLD', IOSTAT=STATUS,
     &   IOMSG=MESSAGE)
      WRITE (*, *) STATUS, MESSAGE
      INQUIRE (IOLENGTH=LENGTH) A, BIG
      OPEN (11, STATUS='SCRATCH', ACCESS='DIRECT', RECL=LENGTH)
      WRITE (11, REC=2) A, 5000000000_8
      READ (11, REC=2) (A(6 - I), I = 1, 5), BIG
      INQUIRE (11, NEXTREC=NEXT, RECL=K)
      WRITE (*, *) A, BIG, NEXT, K
      OPEN (NEWUNIT=IU, STATUS='SCRATCH', FORM='UNFORMATTED')
      WRITE (IU) ((B(L, M), L = 1, 2), M = 0, 2), (1., 2.)
      WRITE (IU)
      REWIND (IU)
      READ (IU) A, K, Z
      READ (IU)
      WRITE (LINES, '(2I4)') A
      READ (LINES(2), '(BZ,2I4)') K, N
      LINE = ' '
      WRITE (LINE(3:), '(I3,L2)', IOSTAT=K) N, .TRUE.
      WRITE (*, '(A)') LINES
      WRITE (*, GROUP)
      MESSAGE = '&GROUP N=9, B(2,1)=-4, LINE=''read'', Z=(3,4) /'
      READ (MESSAGE, NML=GROUP)
      WRITE (*, NML=GROUP, DELIM='APOSTROPHE')
      WRITE (*, '(A)', ADVANCE='NO') 'one '
      WRITE (*, '(A,$)') 'line '
      PRINT 1, 4HWORD, (K, K*K, K = 1, 2), (A(L), L = 3, 2)
      PRINT *
      FLUSH (6)
      CALL FLUSH(6)
    1 FORMAT (A4, 5H "'\ , 'it''s', 4I3)
   90 END

      SUBROUTINE PASSED(FORM)
      INTEGER FORM(3)
      WRITE (*, FORM) 77
      END
