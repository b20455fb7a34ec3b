itte ne
cbz r0, .L1
tbh [pc, r0, lsl #1]
bl 46 <f+0x46>
