foreach name : ['permissions', 'resolver']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [libctxfs, cmocka]), suite: 'unit')
endforeach
