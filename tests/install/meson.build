# Also built here, so that it is linted with the rest.
executable('consumer', 'consumer/main.c', dependencies: racheck_dep, build_by_default: false)

# Other programs cannot link a sanitized library.
if get_option('b_sanitize') != 'none' or meson.is_subproject()
  subdir_done()
endif

folders = []
foreach option : ['prefix', 'bindir', 'libdir', 'includedir', 'mandir']
  folders += get_option(option)
endforeach
test(
  'installed',
  find_program('installed.sh'),
  args: [meson.project_build_root(), folders],
  env: tool_env,
  depends: [libracheck.get_shared_lib(), libracheck.get_static_lib(), programs, modules],
  suite: 'install',
  timeout: 300,
)
test('subproject', find_program('subproject.sh'), env: {'CC': ' '.join(cc.cmd_array())}, suite: 'install', timeout: 600)
