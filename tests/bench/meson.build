# The plain token counter: the baseline here, and the oracle of the unit tests and the fuzzer.
tokens_plain = declare_dependency(
  link_with: static_library(
    'tokens_plain',
    'tokens_plain.c',
    token_vocabularies['v3'],
    token_vocabularies['v4_7'],
    c_args: [
      '-DVOCABULARY_V3="@0@"'.format(token_vocabularies['v3'].full_path()),
      '-DVOCABULARY_V4_7="@0@"'.format(token_vocabularies['v4_7'].full_path()),
    ],
    include_directories: include_directories('../..'),
    dependencies: libctxfs,
  ),
  include_directories: include_directories('.'),
  dependencies: libctxfs,
)

executable('tokens-bench', 'tokens.c', dependencies: tokens_plain)
