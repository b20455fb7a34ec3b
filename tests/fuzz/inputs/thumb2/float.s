vcvt.s32.f32 s0, s0, #16
vmov.f64 d0, #1.5e+00
vmov r0, r1, d2
vmov.32 d1[1], r0
vcmpe.f32 s0, #0
