library_sources += files('hook.c', 'shapes.c')
