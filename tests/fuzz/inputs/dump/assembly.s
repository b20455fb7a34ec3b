	.syntax unified
	.thumb
	.text
	.globl	sum
	.type	sum,%function
sum:                    @ a comment
	push	{r4, lr}; movs r2, #0 /* two on a line */
1:	ldr	r4, [r0], #4
	adds	r2, r2, r4
	subs	r1, #1
	bne	1b
	ldr	r0, .Lpool
	tbb	[pc, r2]
.Ltable:
	.byte	(.Lout-.Ltable)/2
	.p2align 1
.Lout:
	it	eq
	moveq	r0, r2
	pop	{r4, pc}
.Lpool:
	.word	total
	.inst.w	0xf3af8000
	.size	sum, .-sum
	.section .rodata,"a"
	.asciz	"a;b@c"
