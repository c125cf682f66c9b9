// Uses the library of tally.osr through the header that comes with it.
#include <stdio.h>
#include <string.h>

#include "libtally.h"

static void show(OsierStr word, int64_t count) {
    printf("%.*s: %d\n", (int)word.length, (const char *)word.data, (int)count);
}

int main(void) {
    const char *text = "The osier is the willow of the basket maker";
    Tally *tally = tally_new();
    if (!tally_add(tally, (const uint8_t *)text, strlen(text))) return 1;
    Summary summary = tally_summary(tally);
    printf("%d words, %d distinct, %.2f letters each\n", (int)summary.words,
           (int)summary.distinct, summary.mean_length);
    tally_repeated(tally, show);
    tally_free(tally);
    return 0;
}
