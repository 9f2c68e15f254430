#include "answer.h"

void answers_init(Answers *answers)
{
	*answers = (Answers){ .by_context = g_hash_table_new(NULL, NULL) };
}

void answers_clear(Answers *answers)
{
	report_cache_clear(&answers->cache);
	g_clear_pointer(&answers->by_context, g_hash_table_unref);
}

Answer *answer_for(Answers *answers, Context *context)
{
	Answer *answer = g_hash_table_lookup(answers->by_context, context);
	if (answer)
		return answer_ref(answer);
	answer = g_rc_box_new0(Answer);
	answer->owner = answers;
	answer->context = context_ref(context);
	g_hash_table_insert(answers->by_context, context, answer);
	return answer;
}

Answer *answer_of_json(Rope *json)
{
	Answer *answer = g_rc_box_new0(Answer);
	answer->bodies[FORMAT_JSON] = json;
	return answer;
}

Answer *answer_ref(Answer *answer)
{
	return g_rc_box_acquire(answer);
}

static void answer_clear(void *data)
{
	Answer *answer = data;
	for (Format format = 0; format < FORMAT_COUNT; format++)
		g_clear_pointer(&answer->bodies[format], rope_free);
	if (answer->context) {
		g_hash_table_remove(answer->owner->by_context, answer->context);
		context_unref(answer->context);
	}
}

void answer_unref(Answer *answer)
{
	g_rc_box_release_full(answer, answer_clear);
}

char *answer_head(const Answer *answer, Format format, const char *path)
{
	return answer->context ? report_head(answer->context, format, path) : g_strdup("");
}

const Rope *answer_body(Answer *answer, Format format)
{
	if (!answer->bodies[format])
		answer->bodies[format] =
			report_body(answer->context, format, &answer->owner->cache);
	return answer->bodies[format];
}
