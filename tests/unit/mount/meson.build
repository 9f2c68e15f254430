test(
  'mount-inodes',
  executable('test_inodes', 'test_inodes.c', dependencies: [mount_tree, cmocka]),
  suite: 'unit',
)
