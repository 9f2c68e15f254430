test('source', executable('test_source', 'test_source.c', dependencies: [libctxfs, cmocka]), suite: 'unit')
