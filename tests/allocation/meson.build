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
