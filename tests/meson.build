cmocka = dependency('cmocka', required: false, disabler: true)

subdir('bench')
subdir('unit/settings')
subdir('unit/engine')
subdir('unit/source')
subdir('unit/syntax')
subdir('unit/tokens')
subdir('fuzz')
