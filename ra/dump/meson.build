library_sources += files('assembly.c', 'claims.c', 'directives.c', 'disassembly.c', 'dump.c', 'lines.c', 'print.c', 'reader.c')
