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

static void *find_credentials(void *document)
{
	GArray *credentials = g_array_new(FALSE, FALSE, sizeof(Credential));
	for (Span rest = text_span(((Document *)document)->text);
	     credentials->len < MAX_FINDINGS;) {
		Credential credential = credential_find(rest);
		if (!credential.name)
			break;
		g_array_append_val(credentials, credential);
		rest = text_skip(rest, credential.secret.data - rest.data);
	}
	return credentials;
}

void check_credentials(Checker *checker, const Decision *decision)
{
	static const Derivation in_document = { find_credentials, (GDestroyNotify)g_array_unref };
	const GArray *credentials = document_derive(decision->document, &in_document);
	Span text = text_span(decision->document->text);
	TextRange range = { .line = 1 };
	for (guint i = 0; i < credentials->len; i++) {
		Credential credential = g_array_index(credentials, Credential, i);
		range.line +=
			text_line_at(text_skip(text, range.start), credential.secret.data) - 1;
		range.start = credential.secret.data - text.data;
		range.end = range.start + credential.secret.length;
		checker_report_at(
			checker, FINDING_SECRET_PASTED, decision->real, range, describe(credential),
			g_strdup("revoke it, and name an environment variable in its place"));
	}
}
