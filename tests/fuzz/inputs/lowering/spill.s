.function f
push {r4, lr}
sub sp, #8
<mov %1, r1
>str r1, [sp, #4]
bl g   // ra: uses=r0
>ldr r1, [sp, #4]
<adds r0, r0, %1
>adds r0, r0, r1
add sp, #8
pop {r4, pc}
