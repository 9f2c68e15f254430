cmocka = dependency('cmocka', required: false, disabler: true)

subdir('bench')
subdir('unit/parse')
subdir('unit/tokens')
subdir('fuzz')
