f:
    push {r4, lr}
    mov r2, r0
    bl g
    add r0, r2
    pop {r4, pc}
