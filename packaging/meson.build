datadir = get_option('datadir')

install_data(
  'completions/ctxfs.bash',
  rename: 'ctxfs',
  install_dir: datadir / 'bash-completion/completions',
)
install_data('completions/ctxfs.zsh', rename: '_ctxfs', install_dir: datadir / 'zsh/site-functions')
install_data('completions/ctxfs.fish', install_dir: datadir / 'fish/vendor_completions.d')

# Laid out as in the source, so that links between the pages hold.
install_subdir('../docs', exclude_directories: 'man', install_dir: datadir / 'doc/ctxfs')
install_data('../README.md', install_dir: datadir / 'doc/ctxfs')

# Only static/build asks for this.
static_library('libc_stand_ins', 'static/libc_stand_ins.c', dependencies: glib, build_by_default: false)
