#include "credentials.h"

#include "checksum.h"
#include "ctxfs/syntax/credential.h"

#define MAX_FINDINGS 100 /* in one file */

/* The checksum leaves out white space, so a private key keeps it when its line ends change. */
static char *describe(Credential credential)
{
	g_autoptr(GString) secret = g_string_new(NULL);
	for (size_t i = 0; i < credential.secret.length; i++)
		if (!g_ascii_isspace(credential.secret.data[i]))
			g_string_append_c(secret, credential.secret.data[i]);
	g_autofree char *message =
		g_strconcat("this line holds what looks like ", credential.name, NULL);
	return message_with_checksum(message, (Span){ secret->str, secret->len });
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
