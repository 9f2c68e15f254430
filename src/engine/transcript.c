#include "ctxfs/engine/transcript.h"

void transcript_file_free(TranscriptFile *file)
{
	g_free(file->path);
	g_free(file->id);
	g_free(file->agent);
	g_free(file);
}
