// Updates, looks up and removes random keys, in maps of three sizes.
#include "common.h"

// An entry whose value is zero is empty.
typedef struct { uint64_t key; long value; } Entry;
typedef struct { Entry *entries; size_t mask, length; } Map;

static size_t home(const Map *map, uint64_t key) {
    uint64_t mixed = key * 0x9e3779b97f4a7c15;
    return (mixed ^ mixed >> 32) & map->mask;
}

static Entry *find(const Map *map, uint64_t key) {
    size_t i = home(map, key);
    while (map->entries[i].value && map->entries[i].key != key) i = (i + 1) & map->mask;
    return &map->entries[i];
}

static void increment(Map *map, uint64_t key) {
    Entry *entry = find(map, key);
    entry->key = key;
    if (entry->value++ > 0 || ++map->length <= map->mask / 2) return;
    Map larger = {calloc(2 * map->mask + 2, sizeof(Entry)), 2 * map->mask + 1, map->length};
    for (size_t i = 0; i <= map->mask; i++) {
        if (map->entries[i].value) *find(&larger, map->entries[i].key) = map->entries[i];
    }
    free(map->entries);
    *map = larger;
}

static void remove_key(Map *map, uint64_t key) {
    size_t gap = find(map, key) - map->entries;
    if (!map->entries[gap].value) return;
    for (size_t i = (gap + 1) & map->mask; map->entries[i].value; i = (i + 1) & map->mask) {
        if (((i - home(map, map->entries[i].key)) & map->mask) >= ((i - gap) & map->mask)) {
            map->entries[gap] = map->entries[i];
            gap = i;
        }
    }
    map->entries[gap].value = 0;
    map->length--;
}

int main(int, char **arguments) {
    long rounds = atol(arguments[1]);
    uint64_t state = 1, key_counts[] = {1000, 50000, 2000000};
    for (int size = 0; size < 3; size++) {
        uint64_t keys = key_counts[size];
        Map map = {calloc(16, sizeof(Entry)), 15, 0};
        long found = 0, sum = 0;
        for (long round = 0; round < rounds; round++) {
            increment(&map, next_random(&state) % keys);
            found += find(&map, next_random(&state) % keys)->value;
            if (round % 4 == 0) remove_key(&map, next_random(&state) % keys);
        }
        for (size_t i = 0; i <= map.mask; i++) sum += map.entries[i].value;
        printf("%zu %ld %ld\n", map.length, found, sum);
        free(map.entries);
    }
}
