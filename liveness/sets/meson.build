library_sources += files('graph.c', 'live.c', 'symbols.c')
