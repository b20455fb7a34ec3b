toy_sources = files('toy/allocator.c', 'toy/backend.c')
example_module = shared_module('toy', 'toy/backend.c', name_prefix: '', c_args: strict_args, include_directories: public_includes)
toy_compile = executable('toy-compile', 'toy/compile.c', toy_sources, c_args: strict_args, dependencies: racheck_dep)
test('example-toy', executable('toy-test', 'toy/test.c', 'toy/backend.c', dependencies: [racheck_dep, criterion]))
