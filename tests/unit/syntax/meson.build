foreach name : ['exact_glob', 'exclude', 'front_matter', 'json', 'markdown', 'pattern', 'ranges', 'text'] + (has_toml ? ['toml'] : [])
  test(
    'syntax-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [libctxfs, cmocka]),
    suite: 'unit',
    timeout: 120,
  )
endforeach
