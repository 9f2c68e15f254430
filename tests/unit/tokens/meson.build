foreach name : ['count', 'models']
  test(
    'tokens-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [tokens_plain, cmocka]),
    suite: 'unit',
    timeout: 120,
  )
endforeach
