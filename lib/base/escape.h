/* Writing untrusted text safely. After escaping, a label cannot close a quote or a tag, and cannot
 * send a command to a terminal. */
#ifndef SG_BASE_ESCAPE_H
#define SG_BASE_ESCAPE_H

#include <stdio.h>

/* Where the text is going. In all but SG_JSON, a byte that is not part of a printable UTF-8
 * character is shown by its code, as in \x0a. */
typedef enum sg_markup {
    SG_PLAIN,
    SG_COLOUR,       /* plain text for a terminal that shows colours */
    SG_DOT,          /* a string for Graphviz */
    SG_XML,          /* the text of an SVG element */
    SG_JSON,         /* a JSON string. Bytes that are not UTF-8 become U+FFFD. */
    SG_JSON_IN_HTML, /* a JSON string inside a <script> element */
} sg_markup;

/* Writes only the text itself. The caller writes any quotes or tags around it. */
void sg_write_escaped(FILE *file, sg_markup markup, const char *text);

#endif
