f:
    mov %0, r0
    bl g
    add %1, r0, %0
    mov r0, %1
    bx lr
