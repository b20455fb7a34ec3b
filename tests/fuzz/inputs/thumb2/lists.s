stmdb sp!, {r4-r7, lr}
vldmia r0!, {d0-d3}
vpush {s16, s17}
