sentinel_fixtures = static_library('sentinel_fixtures', 'mutant.c', 'toy.c', dependencies: internal_dep)

test(
  'sentinel',
  executable('sentinel_tests', 'assignment.c', 'linked.c', 'recorded.c', link_with: sentinel_fixtures, dependencies: test_deps),
  timeout: 120,
)
test(
  'mutation',
  executable('mutation_tests', 'mutation.c', link_with: sentinel_fixtures, dependencies: test_deps),
  timeout: 120,
)
