! Loops that stay serial, each for its own cause.
SUBROUTINE CHAIN(N, A, B)
  REAL A(N), B(N)
  DO I = 2, N
    A(I) = B(I-1)**2
    B(I) = A(I)**2 + N*N
  END DO
END

SUBROUTINE SCATTER(N, A, B, IP)
  REAL A(N), B(N)
  INTEGER IP(N)
  DO I = 1, N
    A(IP(I)) = A(IP(I))/B(I)
    PRINT *, '</script><!--<img src=x onerror="document.title=1">'
  END DO
END

SUBROUTINE SWEEP(N, A)
  REAL A(N,N)
  DO J = 2, N - 1
    A(1,J) = F(A(1,J))
    DO I = 2, N
      A(I,J) = A(I,J-1) + A(I-1,J+1)
    END DO
  END DO
END

SUBROUTINE WAVE(N, A)
  REAL A(N,N)
  DO J = 2, N
    DO I = 2, N
      A(I,J) = A(I-1,J)*A(I-1,J) + A(I,J-1)
    END DO
  END DO
END
