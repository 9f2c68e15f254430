#include "file_checks.h"

#include "ctxfs/engine/client.h"
#include "ctxfs/engine/privacy.h"
#include "link_checks.h"

void check_unreadable(Checker *checker, const Decision *decision)
{
	switch (decision->code) {
	case DECISION_BROKEN_LINK:
		check_broken_link(checker, decision);
		break;
	case DECISION_NOT_A_FILE:
	case DECISION_UNREADABLE:
	case DECISION_TOO_LARGE:
	case DECISION_OVER_LIMIT:
		checker_report_miss(checker, FINDING_FILE_UNREADABLE, decision);
		break;
	default:
		break;
	}
}

void check_utf8(Checker *checker, const Decision *layer)
{
	Encoding encoding = layer->document->encoding;
	if (encoding == ENCODING_UTF16 || encoding == ENCODING_NOT_UTF8)
		checker_report(checker, FINDING_FILE_ENCODING, layer->real, 0,
			       g_strdup_printf("%s, so %s garbles its text",
					       encoding == ENCODING_UTF16 ? "saved as UTF-16"
									  : "not valid UTF-8",
					       checker->options->client->title),
			       g_strdup("save it as UTF-8"));
}

void check_misnamed(Checker *checker, const char *path, const char *right)
{
	const LaunchOptions *options = checker->options;
	const char *real = source_find_any(checker->source, path)->path;
	if (!*real || privacy_is_strict(privacy_of_path(options, real)))
		return;
	checker_report(checker, FINDING_FILE_MISNAMED, path, 0,
		       g_strdup_printf("this file does not load at launch: %s looks for exact "
				       "names, in their letter case and place",
				       options->client->title),
		       display_printf("rename it to %s", display_relative(options, right)));
}
