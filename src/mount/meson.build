fuse = dependency('fuse3', version: '>= 3.10', include_type: 'system')

# The tree knows nothing of FUSE, so the unit tests can link it.
mount_tree = declare_dependency(
  link_with: static_library(
    'mount_tree',
    files(
      'tree/answer.c',
      'tree/inodes.c',
      'tree/mirror.c',
      'tree/names.c',
      'tree/status.c',
    ),
    dependencies: libctxfs,
  ),
  include_directories: include_directories('.'),
  dependencies: libctxfs,
)

mount = declare_dependency(
  link_with: static_library(
    'mount',
    files(
      'daemon.c',
      'fuse/connect.c',
      'fuse/loop.c',
      'fuse/reads.c',
      'fuse/request.c',
      'fuse/writes.c',
      'git_exclude.c',
      'mount.c',
      'mountpoint.c',
      'notify/announce.c',
      'notify/notifier.c',
      'notify/watchers.c',
      'private_folder.c',
      'probe.c',
      'process.c',
      'real_path.c',
    ),
    c_args: '-DFUSE_USE_VERSION=35',
    dependencies: [mount_tree, fuse, threads],
  ),
  dependencies: [mount_tree, fuse, threads],
)
