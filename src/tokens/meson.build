# The vocabularies are data in the ctok wheel, which is only ever read as a zip file.
ctok_wheel = meson.current_build_dir() / 'ctok.whl'
ctok_script = files('ctok_wheel.py')
local_wheel = get_option('ctok_wheel')
obtained = run_command(
  python,
  ctok_script,
  'obtain',
  ctok_wheel,
  local_wheel == '' ? [] : meson.project_source_root() / local_wheel,
  check: false,
)
if obtained.returncode() != 0
  error(obtained.stderr().strip())
endif

custom_target(
  'LICENSE.ctok',
  output: 'LICENSE.ctok',
  command: [python, ctok_script, 'licence', ctok_wheel, '@OUTPUT@'],
  install: true,
  install_dir: get_option('datadir') / 'doc' / 'ctxfs',
)

token_vocabularies = {}
foreach family : ['v4_7', 'v3']
  vocabulary = custom_target(
    'vocabulary_' + family,
    output: 'vocabulary_@0@.json'.format(family),
    command: [python, ctok_script, 'vocabulary', ctok_wheel, family, '@OUTPUT@'],
  )
  token_vocabularies += {family: vocabulary}
  library_sources += custom_target(
    'tables_' + family,
    input: vocabulary,
    output: 'tables_@0@.c'.format(family),
    command: [python, files('make_tables.py'), '@INPUT@', family, '@OUTPUT@'],
  )
endforeach

library_sources += files('characters.c', 'clean.c', 'count.c', 'models.c', 'segment.c')
