// Reads a document into a tree, sums a member and writes the tree again, five times.
#include "common.h"
#include <cjson/cJSON.h>

int main(int, char **arguments) {
    char *text = read_file(arguments[1]);
    for (int round = 0; round < 5; round++) {
        cJSON *document = cJSON_Parse(text), *user;
        double total = 0;
        cJSON_ArrayForEach(user, document) {
            cJSON *place = cJSON_GetObjectItemCaseSensitive(user, "place");
            total += cJSON_GetObjectItemCaseSensitive(place, "latitude")->valuedouble;
        }
        char *written = cJSON_PrintUnformatted(document);
        printf("%.3f %zu\n", total, strlen(written));
        free(written);
        cJSON_Delete(document);
    }
    free(text);
}
