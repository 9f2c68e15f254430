# ./run sets this flag. Without it, each target replays its corpus as a test.
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')

foreach name : ['exclude', 'front_matter', 'json', 'lsp', 'markdown', 'pattern', 'shell', 'text', 'tokens', 'toml', 'transcript']
  target = executable(
    'fuzz-' + name,
    [name + '.c'] + (fuzzing ? [] : ['replay.c']),
    link_args: fuzzing ? ['-fsanitize=fuzzer'] : [],
    dependencies: name == 'tokens' ? tokens_plain : libctxfs,
  )
  if not fuzzing
    test('corpus-' + name, target, args: meson.current_source_dir() / 'corpus' / name, suite: 'unit')
  endif
endforeach
