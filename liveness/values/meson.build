library_sources += files('dominance.c', 'numbering.c', 'placement.c', 'substitution.c', 'values.c')
