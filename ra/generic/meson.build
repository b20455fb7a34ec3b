library_sources += files(
  'declarations.c',
  'dump.c',
  'endings.c',
  'generic.c',
  'ops.c',
  'plain.c',
  'print.c',
  'print_dump.c',
  'reader.c',
  'scanner.c',
  'syntax.c',
)
