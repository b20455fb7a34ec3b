.function widen
  movt r0, #1
  adds r0, r0, r1
  bx lr
