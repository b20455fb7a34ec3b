ldr r0, =$$name
