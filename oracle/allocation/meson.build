library_sources += files(
  'allocation.c',
  'blame.c',
  'changes.c',
  'constraints.c',
  'equality.c',
  'explain.c',
  'lockstep.c',
  'outline.c',
  'trace.c',
  'wording.c',
)
