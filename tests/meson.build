cmocka = dependency('cmocka', required: false, disabler: true)

subdir('unit/parse')
subdir('unit/tokens')
subdir('fuzz')
