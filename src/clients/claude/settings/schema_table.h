/* schema.txt, as schema_table.py compiles it. That file explains what each field means. */
#pragma once

#include "schema_rules.h"

/* The table holds offsets and no pointers, so it costs nothing when the program starts. */
typedef guint16 TextOffset; /* in schema_texts; 0 is the empty text */

/* Neighbours in schema_shapes, sorted by key. */
typedef struct {
	guint16 first, count;
} ShapeRun;

/* What one key takes. */
typedef struct {
	TextOffset key;
	TextOffset expected; /* the end of the sentence "KEY must be ..." */
	TextOffset choices;  /* a list of words */
	TextOffset pattern, unless, managed;
	guint8 types; /* of cJSON, as bits */
	guint8 required_members;
	bool is_integer, is_nonempty, is_required, is_harmless, is_strict, is_sieve;
	SchemaRule rule;
	ShapeRun item; /* none or one */
	ShapeRun members;
	ShapeRun kinds; /* if it has these, its one member is the one that names the kind */
	double lowest, highest;
} Shape;

extern const char schema_texts[];

/* The first is the shape of a whole file. */
extern const Shape schema_shapes[];
