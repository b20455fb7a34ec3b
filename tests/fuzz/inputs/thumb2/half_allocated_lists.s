ldm.w r5, {r4, %1, r5, r6, r11, pc}
vpush {s0, %1, s2}
push {r4, %0, %1, r7}
