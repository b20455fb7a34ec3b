mutant_sources = files('mutant.c')
test('mutation', executable('mutation_tests', 'mutation.c', 'toy.c', mutant_sources, dependencies: test_deps), timeout: 300)
