/* page.html with its style and its scripts in place. embed.py writes the definitions. */
#pragma once

/* The text before the place for the data. */
extern const char page_before_data[];

/* The text after it. */
extern const char page_after_data[];
