#include "access.h"

#include "ctxfs/base/path.h"
#include "folders.h"
#include "reading.h"

#include <string.h>

FolderRole copilot_folder_role(Source *source, const char *folder, const char *real)
{
	if (!real)
		return FOLDER_PLAIN;
	if (folder_has_instructions(source, real))
		return FOLDER_INSTRUCTIONS;
	/* Behind a link, the folders above are other ones. */
	return strcmp(folder, real) != 0 ? FOLDER_BOUNDARY : FOLDER_PLAIN;
}

static void add_indexed_rule(Gathering *gathering, const Decision *indexed)
{
	Collector *collector = gathering->collector;
	Decision *rule = collector_propose(collector, indexed->scope, KIND_RULE, indexed->spelled);
	if (!rule)
		return;
	rule->file = indexed->file;
	rule->real = indexed->real;
	rule->base = collector->options->repository;
	rule->needs_read = true;
	rule->document = document_ref(indexed->document);
	reading_send(rule);
	g_hash_table_insert(gathering->files, (char *)rule->real, rule);
}

static void add_folder(Gathering *gathering, const char *folder)
{
	Collector *collector = gathering->collector;
	collector_report_submodule(collector, SCOPE_PROJECT, KIND_AGENTS_MD,
				   source_find(collector->source, folder));
	if (!folder_has_instructions(collector->source, folder))
		return;
	for (const PlainFile *file = plain_files; file < plain_files + PLAIN_COUNT; file++)
		gather_plain(gathering, SCOPE_PROJECT, folder, file,
			     collector->options->repository);
	gather_rules_of(gathering, SCOPE_PROJECT, folder);
}

/* The client goes up from where `folder` really is, which `folders` cannot tell. */
void copilot_decide_access(const Launch *launch, Collector *collector, const char *folder,
			   G_GNUC_UNUSED const GPtrArray *folders)
{
	g_auto(Gathering) gathering = gathering_begin(collector);
	for (guint i = 0; i < launch->decisions->len; i++) {
		const Decision *decision = launch->decisions->pdata[i];
		if (decision->code == DECISION_SCOPED)
			add_indexed_rule(&gathering, decision);
	}

	const LaunchOptions *options = launch->options;
	const char *real = source_find_any(collector->source, folder)->path;
	g_autoptr(GPtrArray) chain = path_chain(*real ? real : folder);
	for (guint i = chain->len; i-- > 0;) {
		const char *above = chain->pdata[i];
		if (!path_below(options->repository, above) ||
		    path_below(above, options->launch_dir))
			break;
		add_folder(&gathering, above);
	}
}
