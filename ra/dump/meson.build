library_sources += files('lines.c')
