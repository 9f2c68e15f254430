#include "ctxfs/syntax/credential.h"

#include <string.h>

enum {
	MAX_SECRET_BYTES = 512,
	MIN_KEY_BYTES = 60,  /* of base64, after the first line of a private key */
	PLACEHOLDER_RUN = 5, /* as in "xxxxx", "12345" and "abcde" */
	MIN_DISTINCT_BYTES = 8,
};

#define KEY_PUNCTUATION "+/=\\ \t\r\n" /* in JSON, a line ends with \n */

/* A prefix, and then a secret of letters, digits and some `punctuation`. */
typedef struct {
	const char *prefix;
	size_t min_length, max_length; /* of the secret */
	const char *punctuation;
	const char *name;
} Format;

static const Format formats[] = {
	{ "AKIA", 16, 16, "", "an AWS access key" },
	{ "ASIA", 16, 16, "", "an AWS access key" },
	{ "AIza", 35, 35, "_-", "a Google API key" },
	{ "GOCSPX-", 28, 28, "_-", "a Google client secret" },
	{ "SG.", 66, 66, "._-", "a SendGrid key" },
	{ "dop_v1_", 64, 64, "", "a DigitalOcean token" },
	{ "ghp_", 36, 255, "", "a GitHub token" },
	{ "gho_", 36, 255, "", "a GitHub token" },
	{ "ghu_", 36, 255, "", "a GitHub token" },
	{ "ghs_", 36, 255, "", "a GitHub token" },
	{ "ghr_", 36, 255, "", "a GitHub token" },
	{ "github_pat_", 70, 255, "_", "a GitHub token" },
	{ "glpat-", 20, 255, "_-", "a GitLab token" },
	{ "hf_", 34, 34, "", "a Hugging Face token" },
	{ "hooks.slack.com/services/T", 40, 80, "/", "a Slack webhook" },
	{ "npm_", 36, 36, "", "an npm token" },
	{ "pypi-AgE", 50, 500, "_-", "a PyPI token" },
	{ "rk_live_", 24, 255, "", "a Stripe key" },
	{ "sk_live_", 24, 255, "", "a Stripe key" },
	{ "sk-ant-", 40, 255, "_-", "an Anthropic key" },
	{ "sk-proj-", 40, 255, "_-", "an OpenAI key" },
	{ "sk-svcacct-", 40, 255, "_-", "an OpenAI key" },
	{ "sk-", 48, 48, "", "an OpenAI key" },
	{ "xoxb-", 30, 255, "-", "a Slack token" },
	{ "xoxp-", 30, 255, "-", "a Slack token" },
};

/* The words of placeholders, and the starts of the keys in GitHub's, Stripe's and Google's docs. */
static const char *const example_marks[] = {
	"example", "sample",      "your",         "dummy",        "fake",         "redacted",
	"secret",  "placeholder", "16c7e42f292c", "4ec39hqlyjwd", "sydagmwka4js",
};

static bool has_run(Span secret)
{
	int same = 1;
	int rising = 1;
	for (size_t i = 1; i < secret.length && MAX(same, rising) < PLACEHOLDER_RUN; i++) {
		int step = g_ascii_tolower(secret.data[i]) - g_ascii_tolower(secret.data[i - 1]);
		same = step == 0 ? same + 1 : 1;
		rising = step == 1 ? rising + 1 : 1;
	}
	return MAX(same, rising) >= PLACEHOLDER_RUN;
}

static bool has_example_mark(Span secret)
{
	g_autofree char *lower = g_ascii_strdown(secret.data, (gssize)secret.length);
	for (size_t i = 0; i < G_N_ELEMENTS(example_marks); i++)
		if (strstr(lower, example_marks[i]))
			return true;
	return false;
}

/* Whether a machine, and no person, seems to have chosen the characters. */
static bool looks_random(Span secret)
{
	bool seen[G_MAXUINT8 + 1] = { false };
	size_t distinct = 0;
	size_t lower_case = 0;
	for (size_t i = 0; i < secret.length; i++) {
		guchar c = secret.data[i];
		distinct += !seen[c];
		seen[c] = true;
		lower_case += g_ascii_islower(c) || c == '-' || c == '_';
	}
	return distinct >= MIN_DISTINCT_BYTES && lower_case < secret.length * 7 / 8 &&
	       !has_run(secret) && !has_example_mark(secret);
}

/* The letters, digits and `punctuation` that `text` starts with. */
static Span take_secret(Span text, const char *punctuation)
{
	Span secret = { text.data, 0 };
	while (secret.length < MIN(text.length, MAX_SECRET_BYTES) &&
	       (g_ascii_isalnum(text.data[secret.length]) ||
		text_is_one_of(text.data[secret.length], punctuation)))
		secret.length++;
	while (secret.length && secret.data[secret.length - 1] == '.') /* ends the sentence */
		secret.length--;
	return secret;
}

static Credential match_token(Span text)
{
	for (const Format *format = formats; format < formats + G_N_ELEMENTS(formats); format++) {
		if (*format->prefix != *text.data || !text_starts_with(text, format->prefix))
			continue;
		size_t start = strlen(format->prefix);
		Span secret = take_secret(text_skip(text, start), format->punctuation);
		if (secret.length >= format->min_length && secret.length <= format->max_length &&
		    looks_random(secret))
			return (Credential){ format->name, secret };
	}
	return (Credential){ 0 };
}

/* `text` starts with the last words of a key's first line. An example stops soon, or has dots. */
static Credential match_private_key(Span text)
{
	const char *title = "PRIVATE KEY-----";
	if (*text.data != *title || !text_starts_with(text, title))
		return (Credential){ 0 };
	Span rest = text_skip(text, strlen(title));
	Span body = take_secret(rest, KEY_PUNCTUATION);
	Span after = text_skip(rest, body.length);
	bool is_whole = body.length == MAX_SECRET_BYTES || text_starts_with(after, "-----END");
	Span first_line = take_secret(text_trim_start(body), "+/\\");
	if (!is_whole || first_line.length < MIN_KEY_BYTES || has_example_mark(first_line))
		return (Credential){ 0 };
	for (Span more; (more = take_secret(text_skip(rest, body.length), KEY_PUNCTUATION)).length;)
		body.length += more.length;
	return (Credential){ "a private key", body };
}

static guint64 bit_of(char c)
{
	return (guint64)1 << ((guchar)c % 64);
}

Credential credential_find(Span text)
{
	/* For each first byte of a prefix, the second bytes. Few words pass this test. */
	guint64 after_first[G_MAXUINT8 + 1] = { ['P'] = bit_of('R') };
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		after_first[(guchar)*formats[i].prefix] |= bit_of(formats[i].prefix[1]);
	for (size_t i = 0; i + 1 < text.length; i++) {
		guchar first = text.data[i];
		if (!(after_first[first] & bit_of(text.data[i + 1])) ||
		    (i > 0 && g_ascii_isalnum(text.data[i - 1])))
			continue;
		Span rest = text_skip(text, i);
		Credential credential = match_token(rest);
		if (!credential.name)
			credential = match_private_key(rest);
		if (credential.name)
			return credential;
	}
	return (Credential){ 0 };
}

char *credential_mask(Span text)
{
	GString *copy = g_string_new_len(text.data, (gssize)text.length);
	Span rest = text;
	for (Credential found; (found = credential_find(rest)).name;) {
		size_t start = found.secret.data - text.data, end = start + found.secret.length;
		for (size_t i = start; i < end; i++)
			if (!g_ascii_isspace(copy->str[i]))
				copy->str[i] = '*';
		rest = text_skip(text, end);
	}
	return g_string_free(copy, FALSE);
}
