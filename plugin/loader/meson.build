bin_to_modules = module_dir
foreach part : get_option('bindir').split('/')
  bin_to_modules = '..' / bin_to_modules
endforeach

folders = configuration_data()
folders.set_quoted('RA_MODULE_DIR', get_option('prefix') / module_dir)
folders.set_quoted('RA_BIN_TO_MODULES', bin_to_modules)
folders.set_quoted('RA_BUILD_ROOT', meson.global_build_root())
folders.set_quoted('RA_BUILD_DIR', meson.project_build_root())
configure_file(input: 'folders.h.in', output: 'folders.h', configuration: folders)

library_sources += files('builtin.c', 'module.c')
