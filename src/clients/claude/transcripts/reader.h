/* Turns the records of a transcript into events. */
#pragma once

#include "ctxfs/engine/transcript.h"

/* A reader that sends events to `visit`. `file` and `facts` must outlive it. */
TranscriptReader *reader_new(const TranscriptFile *file, TranscriptFacts *facts, EventVisitor visit,
			     void *data);

/* Takes the next line. False if it is not a whole record. */
bool reader_read_line(TranscriptReader *reader, Span line);

/* Sends the usage of the last step, and frees the reader. */
void reader_finish(TranscriptReader *reader);
