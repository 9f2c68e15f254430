#include "spelling.h"

#include "ctxfs/base/edit_distance.h"
#include "ctxfs/base/word_list.h"

#include <glib.h>
#include <string.h>

#define MIN_LENGTH_FOR_A_SLIP 6 /* "mode" is no slip for "model" */
#define MAX_LENGTH 64

static const char tools[] =
	"Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode"
	" EnterWorktree ExitPlanMode ExitWorktree Glob Grep LSP Monitor MultiEdit NotebookEdit"
	" PowerShell Read SendMessage Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop"
	" TaskUpdate TodoWrite ToolSearch WebFetch WebSearch Workflow Write";

/* A new string: `name` in lower case, without what stands between its words. */
static char *letters_of(const char *name)
{
	GString *letters = g_string_new(NULL);
	for (; *name; name++)
		if (!strchr("-_ ", *name))
			g_string_append_c(letters, g_ascii_tolower(*name));
	return g_string_free(letters, FALSE);
}

/* A missing last "s" and a swap count in a name of any length; other slips only in a long one. */
static bool is_near(const char *written, const char *name)
{
	size_t same = 0;
	while (written[same] && written[same] == name[same])
		same++;
	const char *a = written + same;
	const char *b = name + same;
	if (!*a && (!*b || strcmp(b, "s") == 0))
		return true;
	if (*a && *b && a[0] == b[1] && a[1] == b[0] && strcmp(a + 2, b + 2) == 0)
		return true; /* two letters have changed places */
	size_t length = strlen(written);
	return length >= MIN_LENGTH_FOR_A_SLIP && strlen(name) <= length + 1 &&
	       edit_distance(written, name) == 1;
}

bool spelling_is_near(const char *written, const char *name)
{
	/* A name with one wrong first letter is as likely to be another word. */
	if (strlen(written) > MAX_LENGTH || g_ascii_tolower(*written) != g_ascii_tolower(*name) ||
	    strcmp(written, name) == 0)
		return false;
	g_autofree char *written_letters = letters_of(written);
	g_autofree char *name_letters = letters_of(name);
	return is_near(written_letters, name_letters);
}

char *spelling_find_meant(const char *names, const char *written)
{
	if (word_list_has(names, written))
		return NULL;
	g_auto(GStrv) list = g_strsplit(names, " ", -1);
	for (char **name = list; *name; name++)
		if (spelling_is_near(written, *name))
			return g_strdup(*name);
	return NULL;
}

char *spelling_find_tool(const char *written)
{
	return spelling_find_meant(tools, written);
}

bool spelling_is_tool(const char *written)
{
	return word_list_has(tools, written);
}
