! Routines whose loops stay serial, each for a cause that a report can show.

! Back substitution: each unknown needs those after it.
SUBROUTINE BACK(N, A, X)
  REAL A(N,N), X(N)
  DO J = N, 1, -1
    T = X(J)/A(J,J)
    X(J) = T
    DO I = 1, J - 1
      X(I) = X(I) - T*A(I,J)
    END DO
  END DO
END

! One sweep of Gauss and Seidel.
SUBROUTINE RELAX(N, U)
  REAL U(N,N)
  DO J = 2, N - 1
    DO I = 2, N - 1
      U(I,J) = (U(I-1,J) + U(I+1,J) + U(I,J-1) + U(I,J+1))/4
    END DO
  END DO
END

! Only the caller knows that no PARENT is among the nodes that change.
SUBROUTINE INHERIT(N, X, W, PARENT)
  REAL X(2*N), W(N)
  INTEGER PARENT(N)
  DO I = 1, N
    X(I) = X(PARENT(I))*W(I) + 1/W(I)
  END DO
END
