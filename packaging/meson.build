fs = import('fs')
datadir = get_option('datadir')

foreach file, place : {
  'ctxfs.bash': 'bash-completion/completions/ctxfs',
  'ctxfs.fish': 'fish/vendor_completions.d/ctxfs.fish',
  'ctxfs.zsh': 'zsh/site-functions/_ctxfs',
}
  configure_file(
    input: 'completions' / file,
    output: fs.name(place),
    command: fit_to_build,
    capture: true,
    install_dir: datadir / fs.parent(place),
  )
endforeach

# Laid out as in the source, so that links between the pages hold.
install_subdir('../docs', exclude_directories: 'man', install_dir: datadir / 'doc/ctxfs')
install_data('../README.md', install_dir: datadir / 'doc/ctxfs')

# Only static/build asks for this.
static_library('libc_stand_ins', 'static/libc_stand_ins.c', dependencies: glib, build_by_default: false)
