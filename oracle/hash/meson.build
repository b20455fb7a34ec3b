library_sources += files('hash.c', 'memory.c', 'ops.c')
