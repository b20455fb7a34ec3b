executable('generate', 'tools/generate.c', link_with: random_functions, dependencies: internal_dep)
executable('time_allocation', 'tools/time_allocation.c', link_with: random_functions, dependencies: internal_dep)
