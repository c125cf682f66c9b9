// Copies standard input line by line, numbering the lines that do not contain "qu".
#include "common.h"
#include <ctype.h>

int main(void) {
    char *line = NULL;
    size_t room = 0;
    for (long number = 1, length; (length = getline(&line, &room, stdin)) > 0; number++) {
        if (strstr(line, "qu")) continue;
        char *start = line, *end = line + length;
        while (start < end && isspace((unsigned char)*start)) start++;
        while (start < end && isspace((unsigned char)end[-1])) end--;
        printf("%ld: %.*s\n", number, (int)(end - start), start);
    }
    free(line);
}
