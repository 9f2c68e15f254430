project(
  'ctxfs',
  'c',
  version: '0.2.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72',
  '-DCTXFS_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wwrite-strings',
  ),
  language: 'c',
)

if host_machine.system() == 'darwin'
  # macOS has its own names for the times in struct stat.
  add_project_arguments('-Dst_mtim=st_mtimespec', '-Dst_ctim=st_ctimespec', language: 'c')
endif

# The mount needs Linux. A build without it takes each NAME_posix.c in place of NAME_linux.c.
has_mount = get_option('mount').require(
  host_machine.system() == 'linux',
  error_message: 'the mount needs Linux',
).allowed()
platform = has_mount ? 'linux' : 'posix'
# Prints a page of the manual, or a completion, without what this build lacks.
fit_to_build = has_mount ? ['cat'] : ['sed', '-f', files('packaging/without-mount.sed')]
fit_to_build += '@INPUT@'

glib = dependency('glib-2.0', version: '>= 2.72', include_type: 'system')
cjson = dependency('libcjson', include_type: 'system')
cmark = dependency('libcmark', include_type: 'system')
utf8proc = dependency('libutf8proc', include_type: 'system')
yaml = dependency('yaml-0.1', include_type: 'system')
threads = dependency('threads')
python = find_program('python3')

# Everything but the mount and the command line. Each folder adds its sources.
library_sources = []
library_dependencies = [glib, cjson, cmark, utf8proc, yaml, threads]
includes = include_directories('include')
subdir('src/base')
subdir('src/syntax')
subdir('src/tokens')
subdir('src/git')
subdir('src/source')
subdir('src/engine')
subdir('src/clients')
subdir('src/query')
subdir('src/render')
subdir('src/lsp')

libctxfs = declare_dependency(
  link_with: static_library(
    'ctxfs',
    library_sources,
    include_directories: includes,
    dependencies: library_dependencies,
    override_options: ['cpp_std=c++17', 'cpp_eh=none', 'cpp_rtti=false'],
  ),
  include_directories: includes,
  dependencies: library_dependencies,
)

program_sources = []
mount = []
if has_mount
  subdir('src/mount')
endif
subdir('src/cli')
ctxfs = executable(
  'ctxfs',
  program_sources,
  dependencies: [libctxfs, mount],
  # Most symbols that the loader looks up are libc's, so it starts faster if it searches libc first.
  link_args: host_machine.system() == 'linux' ? ['-Wl,-lc,--gc-sections'] : [],
  install: true,
)

subdir('mount-helpers')
subdir('docs/man')
subdir('packaging')
subdir('tests')
