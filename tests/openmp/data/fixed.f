      PROGRAM FIXED
      INTEGER A(100)
      K = 1
C$    K = K
c$   &  + 2
*$ 10 K = K + 4
C$THIS IS A COMMENT
C$OMP PARALLELDO PRIVATE(T) REDUC
C$OMP+TION(+:K)
      DO 20 I = 1, 100
         T = I
         A(I) = T
   20    K = K + A(I)
      DO 30 J = 1, 2
!$OMP PARALLEL DO
      DO 30 I = 1, 100
   30    A(I) = A(I) + J
      PRINT *, K, A(100)
      END
