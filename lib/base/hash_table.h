/* A hash table that finds the position of an item in an array, given the item's key. */
#ifndef SG_BASE_HASH_TABLE_H
#define SG_BASE_HASH_TABLE_H

#include <stdint.h>

#include "base/arena.h"

/* How keys are compared. Keys that are equal must have the same hash. */
typedef struct sg_key_type {
    uint64_t (*hash)(const void *key);
    bool (*equal)(const void *a, const void *b);
} sg_key_type;

extern const sg_key_type sg_string_keys;  /* equal if they have the same text */
extern const sg_key_type sg_pointer_keys; /* equal if they are the same address */

/* Start with only `keys` set, as in {.keys = &sg_string_keys}. It is freed with its arena. */
typedef struct sg_hash_table {
    const sg_key_type *keys;
    struct sg_hash_slot *slots;
    int64_t count, capacity;
} sg_hash_table;

/* Returns the position that was last stored for this key, or -1 if there is none. */
int64_t sg_hash_get(const sg_hash_table *table, const void *key);

/* Stores a position. The key is not copied: it must not be NULL, and must live as long as the
 * table. Returns false if memory runs out, and then the table is unchanged. Storing a new position
 * for a key that is already there never fails, so storing -1 is the way to remove a key. */
bool sg_hash_put(sg_hash_table *table, sg_arena *memory, const void *key, int64_t position);

#endif
