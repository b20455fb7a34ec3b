test(
  'allocation',
  executable(
    'allocation_tests',
    files(
      'check.c',
      'constraints.c',
      'findings.c',
      'flow.c',
      'lanes.c',
      'pure_ops.c',
      'scale.c',
      'values.c',
    ),
    dependencies: test_deps,
  ),
  timeout: 300,
)
test('example_in_memory', executable('in_memory', '../../docs/examples/in_memory.c', dependencies: racheck_dep))
