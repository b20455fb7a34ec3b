.function f
adds r0, %1, #1
bx lr

