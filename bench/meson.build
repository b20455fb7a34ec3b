executable('generate', 'tools/generate.c', link_with: random_functions, dependencies: internal_dep)
executable('time_allocation', 'tools/time_allocation.c', link_with: random_functions, dependencies: internal_dep)
executable('time_sentinel', 'tools/time_sentinel.c', c_args: strict_args, dependencies: internal_dep)
executable('time_hook', 'tools/time_hook.c', toy_sources, c_args: strict_args, dependencies: internal_dep)
if unicorn.found()
  executable('unicorn_loop', 'tools/unicorn_loop.c', c_args: strict_args, dependencies: unicorn)
endif
