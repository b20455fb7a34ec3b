project('consumer', 'c', default_options: ['warning_level=3', 'werror=true'])
executable('with_shared', 'main.c', dependencies: dependency('racheck'))
executable('with_static', 'main.c', dependencies: dependency('racheck', static: true))
