#include "credentials.h"

#include "ctxfs/syntax/credential.h"

#define MAX_FINDINGS 100 /* in one file */

/* The checksum tells one credential from another, so that --since sees a new one as new. */
static char *describe(Credential credential)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	for (size_t i = 0; i < credential.secret.length; i++)
		if (!g_ascii_isspace(credential.secret.data[i]))
			g_checksum_update(sum, (const guchar *)credential.secret.data + i, 1);
	return g_strdup_printf("this line holds what looks like %s (checksum #%.6s)",
			       credential.name, g_checksum_get_string(sum));
}

void check_credentials(Checker *checker, const Decision *decision)
{
	Span text = text_span(decision->document->text);
	Span rest = text;
	int line = 1;
	for (int count = 0; count < MAX_FINDINGS; count++) {
		Credential credential = credential_find(rest);
		if (!credential.name)
			return;
		line += text_line_at(rest, credential.secret.data) - 1;
		size_t start = credential.secret.data - text.data;
		TextRange range = { start, start + credential.secret.length, line };
		checker_report_at(
			checker, FINDING_SECRET_PASTED, decision->real, range, describe(credential),
			g_strdup("revoke it, and name an environment variable in its place"));
		rest = text_skip(rest, credential.secret.data - rest.data);
	}
}
