library_sources += files(
  'agents.c',
  'baseline.c',
  'budget.c',
  'check.c',
  'diff.c',
  'finding_set.c',
  'layer_name.c',
  'reach.c',
  'survey.c',
  'why.c',
)
