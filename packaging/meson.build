plugin_file = 'racheck-llvm.so'

import('pkgconfig').generate(
  libracheck,
  description: 'Register-allocator consistency checker',
  variables: has_plugin ? {'llvm_plugin': '${libdir}/racheck/' + plugin_file} : {},
)

# Paths are relative to the package file, so the prefix can be moved.
cmake_dir = get_option('libdir') / 'cmake' / 'racheck'
cmake_facts = configuration_data({'VERSION': meson.project_version()})
foreach folder : ['bindir', 'includedir', 'libdir']
  relative = run_command(
    'realpath',
    '--canonicalize-missing',
    '--no-symlinks',
    '--relative-to=' + (get_option('prefix') / cmake_dir),
    get_option('prefix') / get_option(folder),
    check: true,
  )
  cmake_facts.set(folder.to_upper(), relative.stdout().strip())
endforeach
foreach file : ['racheckConfig.cmake', 'racheckConfigVersion.cmake']
  configure_file(input: file + '.in', output: file, configuration: cmake_facts, format: 'cmake@', install_dir: cmake_dir)
endforeach
