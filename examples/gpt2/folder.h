/* A model's folder, in the layout of Hugging Face: config.json and model.safetensors. */
#ifndef GPT2_FOLDER_H
#define GPT2_FOLDER_H

#include "model.h"

gpt2 gpt2_load(const char *folder, sg_dtype type); /* the parameters are cast to the type */

/* Writes the parameters into an empty folder, and copies the other files from the original. */
void gpt2_save(const gpt2 *net, const char *original, const char *folder);

#endif
