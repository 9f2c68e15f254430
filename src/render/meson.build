library_sources += files(
  'agents.c',
  'budget.c',
  'diff.c',
  'finding_folds.c',
  'findings.c',
  'patch.c',
  'report/extras.c',
  'report/guards.c',
  'report/json.c',
  'report/launch.c',
  'report/report.c',
  'report/text.c',
  'sarif.c',
  'why.c',
)
subdir('html')
