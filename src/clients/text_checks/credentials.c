#include "credentials.h"

#include "ctxfs/syntax/credential.h"

#define MAX_FINDINGS 100 /* in one file */

void check_credentials(Checker *checker, const Decision *decision)
{
	Span rest = text_span(decision->document->text);
	int line = 1;
	for (int count = 0; count < MAX_FINDINGS; count++) {
		Credential credential = credential_find(rest);
		if (!credential.name)
			return;
		line += text_line_at(rest, credential.secret.data) - 1;
		checker_report(
			checker, FINDING_SECRET_PASTED, decision->real, line,
			g_strdup_printf("this line holds what looks like %s", credential.name),
			g_strdup("revoke it, and name an environment variable in its place"));
		rest = text_skip(rest, credential.secret.data - rest.data);
	}
}
