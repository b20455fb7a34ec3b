.function f
<movs %0, #0
>movs r3, #0
ldr r2, .Lpool
1:
cmp r0, r2
it lt
<addlt %0, %0, r1
>addlt r3, r3, r1
vmov d0, r0, r1
vstr s1, [sp]
cbz r0, .Lout
tbb [pc, r0]
.Ltable:
.byte (.Lout-.Ltable)/2
.byte (.Lagain-.Ltable)/2
.Lagain:
strd r0, r1, [sp, #-8]!
ldmia sp!, {r0, r1}
bne 1b
b.w other
.Lout:
<mov r0, %0
>mov r0, r3
bx lr
.Lpool:
.word 7
