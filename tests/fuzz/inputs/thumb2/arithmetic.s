addseq.w r0, r1, r2, lsl #3
subw %1, sp, #0x123
umlal r0, r1, r2, r3
