// Prints the twenty most frequent words of a file.
#include "common.h"

typedef struct { const char *word; long count; } Entry;

static Entry *find(Entry *table, size_t size, const char *word) {
    size_t hash = 14695981039346656037u;
    for (const char *next = word; *next; next++) hash = (hash ^ *next) * 1099511628211u;
    for (hash ^= hash >> 32;; hash++) {
        Entry *entry = &table[hash & (size - 1)];
        if (!entry->word || !strcmp(entry->word, word)) return entry;
    }
}

static int by_count(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->word, b->word);
}

int main(int, char **arguments) {
    char *text = read_file(arguments[1]);
    size_t size = 16, used = 0;
    Entry *table = calloc(size, sizeof *table);
    for (char *word = strtok(text, " \t\r\n"); word; word = strtok(NULL, " \t\r\n")) {
        Entry *entry = find(table, size, word);
        if (entry->count++ > 0) continue;
        entry->word = word;
        if (++used > size / 2) {
            Entry *larger = calloc(2 * size, sizeof *larger);
            for (size_t i = 0; i < size; i++) {
                if (table[i].word) *find(larger, 2 * size, table[i].word) = table[i];
            }
            free(table);
            table = larger;
            size *= 2;
        }
    }
    for (size_t i = 0, kept = 0; i < size; i++) {
        if (table[i].word) table[kept++] = table[i];
    }
    qsort(table, used, sizeof *table, by_count);
    for (size_t i = 0; i < 20 && i < used; i++) printf("%7ld %s\n", table[i].count, table[i].word);
    free(table);
    free(text);
}
