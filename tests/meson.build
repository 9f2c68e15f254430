cmocka = dependency('cmocka', required: false, disabler: true)

subdir('bench')
subdir('unit/settings')
subdir('unit/engine')
if has_mount
  subdir('unit/mount')
endif
subdir('unit/source')
subdir('unit/syntax')
subdir('unit/tokens')
subdir('fuzz')
