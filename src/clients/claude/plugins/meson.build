library_sources += files(
  'dependencies.c',
  'installs.c',
  'manifest.c',
  'marketplace_policy.c',
  'marketplaces.c',
  'parts.c',
  'plugin.c',
  'plugins.c',
  'version_range.c',
)
