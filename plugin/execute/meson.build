library_sources += files('execute.c')
