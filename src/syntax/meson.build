library_sources += files(
  'credential.c',
  'front_matter.c',
  'glob/braces.c',
  'glob/exact_glob.c',
  'glob/exclude.c',
  'glob/gitignore.c',
  'glob/pattern.c',
  'glob/pattern_compile.c',
  'glob/pattern_index.c',
  'glob/pattern_match.c',
  'json/json_document.c',
  'json/json_parse.c',
  'json/json_pick.c',
  'markdown/headings.c',
  'markdown/markdown.c',
  'markdown/markdown_dialect.c',
  'markdown/markdown_inlines.c',
  'markdown/markdown_limits.c',
  'markdown/markdown_passages.c',
  'markdown/markdown_tree.c',
  'markdown/mentions.c',
  'markdown/snippets.c',
  'offset_map.c',
  'toml/toml_parse.c',
  'toml/toml_value.c',
  'yaml/yaml_cursor.c',
  'yaml/yaml_dialect.c',
  'yaml/yaml_load.c',
  'yaml/yaml_repair.c',
  'yaml/yaml_value.c',
)

# Only the headers of toml++ are used. Its shared library would load the C++ library at every start.
has_toml = add_languages('cpp', native: false, required: get_option('toml'))
if has_toml
  cpp = meson.get_compiler('cpp')
  has_toml = cpp.has_header('toml++/toml.h', required: get_option('toml'))
endif
if has_toml
  library_sources += files('toml/toml_library.cpp')
  library_dependencies += declare_dependency(
    link_args: cpp.get_supported_link_arguments('-static-libstdc++', '-static-libgcc'),
  )
else
  warning('without a C++ compiler and toml++, ctxfs cannot read the settings of Codex')
  library_sources += files('toml/toml_absent.c')
endif
