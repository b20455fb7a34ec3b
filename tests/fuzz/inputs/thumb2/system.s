msr apsr_nzcvq, r0
cpsid i
dmb ish
mcr p1, #0, r0, c1, c2, #3
vmrs APSR_nzcv, fpscr
