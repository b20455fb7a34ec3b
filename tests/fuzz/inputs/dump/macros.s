count .req r3
.macro twice a
  add \a, \a
.endm
.if 1
  twice count
.else
  .arm
  nop
.endif
.rept 2
  nop
.endr
