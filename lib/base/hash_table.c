/* Open addressing with linear probing: a key goes in the slot that its hash chooses, or in the next
 * free slot after it. The table is never more than half full, so a search ends soon. */
#include "base/hash_table.h"

#include <string.h>

typedef struct sg_hash_slot {
    const void *key; /* NULL in a free slot */
    int64_t position;
} sg_hash_slot;

/* The FNV-1a hash function. */
static uint64_t hash_string(const void *key)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (const unsigned char *c = key; *c; c++)
        hash = (hash ^ *c) * 0x100000001b3U;
    return hash;
}

static bool equal_strings(const void *a, const void *b)
{
    return strcmp(a, b) == 0;
}

static uint64_t hash_pointer(const void *key)
{
    return (uintptr_t)key;
}

static bool equal_pointers(const void *a, const void *b)
{
    return a == b;
}

const sg_key_type sg_string_keys = {hash_string, equal_strings};
const sg_key_type sg_pointer_keys = {hash_pointer, equal_pointers};

/* Finds the slot that holds this key, or the free slot where it would go. Multiplying by 2^64
 * divided by the golden ratio spreads out hashes that are close together, as addresses are. */
static sg_hash_slot *find_slot(const sg_hash_table *table, const void *key)
{
    uint64_t mask = (uint64_t)table->capacity - 1; /* the capacity is a power of two */
    uint64_t i = (table->keys->hash(key) * 0x9e3779b97f4a7c15U >> 32) & mask;
    while (table->slots[i].key && !table->keys->equal(table->slots[i].key, key))
        i = (i + 1) & mask;
    return &table->slots[i];
}

/* Moves every key to a new array of twice as many slots. The old array stays in the arena. */
static bool double_capacity(sg_hash_table *table, sg_arena *memory)
{
    sg_hash_table larger = *table;
    larger.capacity = table->capacity ? 2 * table->capacity : 16;
    size_t size = (size_t)larger.capacity * sizeof(sg_hash_slot);
    larger.slots = sg_arena_alloc(memory, size);
    if (!larger.slots)
        return false;
    memset(larger.slots, 0, size);
    for (int64_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key)
            *find_slot(&larger, table->slots[i].key) = table->slots[i];
    *table = larger;
    return true;
}

int64_t sg_hash_get(const sg_hash_table *table, const void *key)
{
    if (table->count == 0)
        return -1;
    const sg_hash_slot *slot = find_slot(table, key);
    return slot->key ? slot->position : -1;
}

bool sg_hash_put(sg_hash_table *table, sg_arena *memory, const void *key, int64_t position)
{
    bool is_full = 2 * table->count == table->capacity;
    if (is_full && (table->count == 0 || !find_slot(table, key)->key) &&
        !double_capacity(table, memory))
        return false;
    sg_hash_slot *slot = find_slot(table, key);
    if (!slot->key)
        table->count++;
    *slot = (sg_hash_slot){key, position};
    return true;
}
