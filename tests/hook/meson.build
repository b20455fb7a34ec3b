test('lowering', executable('lowering', 'lowering.c', dependencies: test_deps))
