foreach name : ['gaps', 'live', 'lowering']
  test(name, executable(name, name + '.c', dependencies: test_deps))
endforeach
test('hook', executable('hook', 'hook.c', toy_sources, dependencies: test_deps))
test('hook-threads', executable('hook-threads', 'threads.c', toy_sources, dependencies: internal_dep))

if build_cli
  run_example = find_program('examples.sh')
  examples = meson.project_source_root() / 'docs/examples'
  needs = {'toy': [example_module, toy_compile], 'rust': [], 'script': []}
  if is_variable('llvm_plugin') and get_option('b_sanitize') == 'none'
    needs += {'cmake': [llvm_plugin]}
  endif
  foreach name, needed : needs
    test('example-run-' + name, run_example, args: [name, racheck, examples, needed], env: tool_env, timeout: 120)
  endforeach
endif
