/* Skills, commands, agents and output styles: Markdown files that define something by name. */
#pragma once

#include "../pass.h"
#include "ctxfs/engine/context.h"

/* definitions.c */

/* A folder such as .claude/skills. */
typedef struct {
	const char *path;
	Scope scope;
	const char *added_dir; /* the --add-dir folder that it is in, or NULL */
} Shelf;

/* Of Shelf: managed, user, the project's from the launch folder up, and added folders. */
GArray *shelves_find(Pass *pass, const char *kind);

/* For agents and output styles, unlike for skills, the user's are the weakest. */
void shelves_put_user_last(GArray *shelves);

/* Reads each *.md file at any depth of `shelf`. Returns their decisions, sorted by path. */
GPtrArray *shelf_read(Pass *pass, const Shelf *shelf, Kind kind);

/* A front matter's list of names: a YAML list, or a string split outside parentheses. */
GPtrArray *definition_list(const Document *document, const char *key);

/* skill_text.c: the texts that are made of a skill. */

/* What follows "- NAME: " in the listing; `note` goes after the description, and may be NULL. */
char *skill_summary(const Launch *launch, const Decision *skill, const char *note);

Content *skill_preloaded_text(const Launch *launch, const Decision *skill);

/* Compares two names as the client's sort does. */
int skill_names_collate(const char *a, const char *b);

/* skills.c: which there are. */
void skills_load(Pass *pass);

/* Adds the skills that can join the listing for a file in the last of `folders`. */
void skills_on_access(Pass *pass, const GPtrArray *folders);

/* The `skillOverrides` entry for `name`, or NULL. */
const char *skill_override(const Launch *launch, const char *name);

/* skill_listing.c: how they are listed. */
void listing_at_launch(Launch *launch);
bool skill_name_is_reserved(const char *name);

/* agents.c */
void agents_load(Pass *pass);

/*
 * Adds the agent's prompt, skills and memory to the extras. With no agent, checks the skills of
 * all.
 */
void agent_add_extras(Pass *pass);

/* memory.c. Reads `folder`'s MEMORY.md, if it is there, and cuts it as the client does. */
Decision *memory_read(Pass *pass, Kind kind, const char *folder);

/* Its text is set if auto memory is off. */
Cause memory_switch(const Launch *launch);

/* `name` with "-" for each UTF-16 unit that is not an ASCII letter or digit, or one of `kept`. */
GString *memory_slug(const char *name, const char *kept, uint32_t *hash);

/* mcp.c, output_style.c: each adds a decision that loads for what it finds to be in use. */
void mcp_load(Pass *pass);
void output_style_load(Pass *pass);
