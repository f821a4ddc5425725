C     Every specifier, each with a value of its own. The strings are
C     variables, so that gfortran does not check them.
      SUBROUTINE EVERY(S, N, L, BIG)
      CHARACTER*3 S(40)
      INTEGER N(9)
      LOGICAL L(9)
      INTEGER*8 BIG(9)
      OPEN (NEWUNIT=N(2), IOSTAT=N(1), IOMSG=S(1), RECL=77, FILE=S(2),
     &   STATUS=S(3), ACCESS=S(4), FORM=S(5), BLANK=S(6), POSITION=S(7),
     &   ACTION=S(8), DELIM=S(9), PAD=S(10), CONVERT=S(11),
     &   DECIMAL=S(12), ENCODING=S(13), ROUND=S(14), SIGN=S(15),
     &   ASYNCHRONOUS=S(16), ERR=9)
      CLOSE (12, STATUS=S(3))
      INQUIRE (FILE=S(2), EXIST=L(1), OPENED=L(2), NUMBER=N(3),
     &   NAMED=L(3), NEXTREC=BIG(1), RECL=BIG(2), POS=BIG(3),
     &   ACCESS=S(3), FORM=S(4), BLANK=S(5), POSITION=S(6), ACTION=S(7),
     &   DELIM=S(8), PAD=S(9), NAME=S(10), SEQUENTIAL=S(11),
     &   DIRECT=S(12), FORMATTED=S(13), UNFORMATTED=S(14), READ=S(15),
     &   WRITE=S(16), READWRITE=S(17), CONVERT=S(18),
     &   ASYNCHRONOUS=S(19), DECIMAL=S(20), ENCODING=S(21), ROUND=S(22),
     &   SIGN=S(23), SIZE=BIG(4), STREAM=S(24))
      READ (13, S(1), ADVANCE=S(2), SIZE=BIG(5), POS=5, BLANK=S(3),
     &   DECIMAL=S(4), PAD=S(5), ROUND=S(6), END=9, EOR=9)
      WRITE (14, S(1), REC=8, SIGN=S(7))
      WRITE (S(9), *, DELIM=S(8))
      REWIND (15, IOSTAT=N(1))
    9 END
