if has_mount
  prefix = get_option('prefix')
  places = {'bindir': prefix / get_option('bindir')}

  configure_file(
    input: 'mount.fuse.ctxfs.in',
    output: '@BASENAME@',
    configuration: places,
    # mount(8) looks for its helpers in /sbin, and never in /usr/local.
    install_dir: prefix == '/usr/local' ? '/sbin' : get_option('sbindir'),
    install_mode: 'rwxr-xr-x',
  )

  configure_file(
    input: 'ctxfs@.service.in',
    output: '@BASENAME@',
    configuration: places,
    # Below a prefix such as ~/.local, systemd looks only in share/.
    install_dir: (prefix.startswith('/usr') ? 'lib' : get_option('datadir')) / 'systemd/user',
  )
endif

foreach editor : ['vim/vimfiles', 'nvim/site']
  install_subdir(
    'vim',
    install_dir: get_option('datadir') / editor / 'pack/ctxfs/start/ctxfs',
    strip_directory: true,
  )
endforeach

install_subdir('claude', install_dir: get_option('datadir') / 'ctxfs')
