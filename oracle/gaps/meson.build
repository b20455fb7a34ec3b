library_sources += files('apply.c', 'gaps.c', 'match.c', 'read.c', 'replace.c', 'write.c')
