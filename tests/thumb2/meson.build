test(
  'thumb2',
  executable(
    'thumb2_tests',
    files('catalogue.c', 'effects.c', 'flow.c', 'renaming.c', 'sizes.c', 'support.c', 'syntax.c'),
    dependencies: test_deps,
  ),
  timeout: 300,
)
