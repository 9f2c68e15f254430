# Each script comes after those that it imports.
page_scripts = files('words.js', 'model.js', 'layout.js', 'picture.js', 'panels.js', 'main.js')
library_sources += files('page.c')
library_sources += custom_target(
  'page_template',
  input: [files('page.html', 'page.css'), page_scripts],
  output: 'template.c',
  command: [python, files('embed.py'), '@OUTPUT@', '@INPUT@'],
)
