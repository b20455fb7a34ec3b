bfi r0, r1, #4, #8
movt r3, #:upper16:table+4
ssat r0, #8, r1, asr #2
uxtab r0, r1, r2, ror #8
