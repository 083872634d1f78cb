/* Text that grows, and the C form of numbers, names and users' labels. */
#ifndef SG_EXPORT_CODE_H
#define SG_EXPORT_CODE_H

#include "array/array.h"

/* Start with zeros, and free `text` at the end. After running out of memory, it only sets `failed`.
 */
typedef struct sg_code {
    char *text;
    size_t length, capacity;
    bool failed;
} sg_code;

void sg_emit(sg_code *code, const char *format, ...) __attribute__((format(printf, 2, 3)));
void sg_emit_element(sg_code *code, const void *elements, sg_dtype type, int64_t index);
void sg_emit_string(sg_code *code, const char *text); /* in quotes */

/* Text for the inside of a comment. It cannot end the comment. A newline becomes `new_line`. */
void sg_emit_comment(sg_code *code, const char *text, const char *new_line);

const char *sg_c_type(sg_dtype type); /* NULL for float16 and bfloat16 */

size_t sg_word_length(const char *text); /* of the identifier or the number that starts here */
bool sg_is_word(const char *text, size_t length, const char *word);

#endif
