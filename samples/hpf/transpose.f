C     A transpose by a FORTRAN 77 routine that calls MPI itself. Each
C     rank gets its own columns of both matrices, and their extents.
      PROGRAM TURN
      INTEGER M, N, I, J
      PARAMETER (M = 7, N = 5)
      REAL A(M, N), B(N, M), WORK(M, N)
CHPF$ DISTRIBUTE (*, BLOCK) :: A, B, WORK
      INTERFACE
        EXTRINSIC (F77_LOCAL) SUBROUTINE TRANS(A, B, WORK)
        REAL, INTENT(IN), PASS_BY('SHAPE') :: A(:,:)
        REAL, INTENT(OUT), PASS_BY('SHAPE') :: B(:,:)
        REAL, INTENT(OUT) :: WORK(:,:)
CHPF$   DISTRIBUTE (*, BLOCK) :: A, B, WORK
        END SUBROUTINE
      END INTERFACE

      FORALL (I = 1:M, J = 1:N) A(I, J) = 10*I + J
      CALL TRANS(A, B, WORK)
      DO 10 J = 1, N
        WRITE (*, '(7F5.0)') (B(J, I), I = 1, M)
   10 CONTINUE
      END

C     The rank has NA columns of A and MB of B. Every other wants some
C     rows of A's piece, which lie together once that is transposed.
      SUBROUTINE TRANS(A, M, NA, B, N, MB, WORK)
      INCLUDE 'mpif.h'
      INTEGER M, NA, N, MB
      REAL A(M, NA), B(N, MB), WORK(NA, M)
      INTEGER RANKS, I, J, IERR
      DO 20 J = 1, NA
        DO 10 I = 1, M
          WORK(J, I) = A(I, J)
   10   CONTINUE
   20 CONTINUE
      CALL MPI_COMM_SIZE(MPI_COMM_WORLD, RANKS, IERR)
      CALL SWAP(WORK, NA, B, N, MB, RANKS)
      END

      SUBROUTINE SWAP(WORK, NA, B, N, MB, RANKS)
      INCLUDE 'mpif.h'
      INTEGER NA, N, MB, RANKS
      REAL WORK(*), B(N, MB), INBOX(N*MB)
      INTEGER NAS(RANKS), MBS(RANKS), SENT(RANKS), GOT(RANKS)
      INTEGER FROM(RANKS), TO(RANKS), K, I, J, ROW, IERR
      CALL MPI_ALLGATHER(NA, 1, MPI_INTEGER, NAS, 1, MPI_INTEGER,
     &                   MPI_COMM_WORLD, IERR)
      CALL MPI_ALLGATHER(MB, 1, MPI_INTEGER, MBS, 1, MPI_INTEGER,
     &                   MPI_COMM_WORLD, IERR)
      FROM(1) = 0
      TO(1) = 0
      DO 10 K = 1, RANKS
        SENT(K) = NA*MBS(K)
        GOT(K) = NAS(K)*MB
        IF (K .EQ. RANKS) GO TO 10
        FROM(K+1) = FROM(K) + SENT(K)
        TO(K+1) = TO(K) + GOT(K)
   10 CONTINUE
      CALL MPI_ALLTOALLV(WORK, SENT, FROM, MPI_REAL,
     &                   INBOX, GOT, TO, MPI_REAL, MPI_COMM_WORLD, IERR)
      ROW = 0
      DO 40 K = 1, RANKS
        DO 30 I = 1, MB
          DO 20 J = 1, NAS(K)
            B(ROW + J, I) = INBOX(TO(K) + (I-1)*NAS(K) + J)
   20     CONTINUE
   30   CONTINUE
        ROW = ROW + NAS(K)
   40 CONTINUE
      END
