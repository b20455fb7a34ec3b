library_sources += files(
  'arguments.c',
  'check.c',
  'decode.c',
  'emit.c',
  'identity.c',
  'layout.c',
  'machine.c',
  'moves.c',
  'nodes.c',
  'stack.c',
  'survey.c',
)
