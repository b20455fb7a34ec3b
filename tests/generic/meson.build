random_functions = static_library(
  'random_functions',
  files(
    'random/allocate.c',
    'random/edges.c',
    'random/generate.c',
    'random/homes.c',
    'random/machine.c',
    'random/mutate.c',
    'random/program.c',
    'random/source.c',
  ),
  dependencies: internal_dep,
)

executable('soak', 'soak.c', 'trial.c', link_with: random_functions, dependencies: internal_dep)

test(
  'generic',
  executable(
    'generic_tests',
    files('hash.c', 'printer.c', 'property.c', 'reader.c', 'reading.c', 'trial.c'),
    link_with: random_functions,
    dependencies: test_deps,
  ),
  timeout: 300,
)

if build_cli
  test(
    'generic-command',
    executable('generic_command_tests', 'command.c', dependencies: shell_dep),
    depends: racheck,
    timeout: 120,
  )
endif

test('bench-runner', find_program('python3'), args: ['-B', files('bench_runner.py')])
