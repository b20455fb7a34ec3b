ldrd r0, r1, [r2, #-8]!
strh r0, [r1, r2, lsl #1]
ldr r0, =0x1234
strex r0, r1, [r2]
