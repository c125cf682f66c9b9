// Builds, walks and frees many binary trees while a large one stays alive.
#include "common.h"

typedef struct Node { struct Node *left, *right; } Node;

static Node *build(long depth) {
    Node *node = malloc(sizeof *node);
    node->left = depth > 0 ? build(depth - 1) : NULL;
    node->right = depth > 0 ? build(depth - 1) : NULL;
    return node;
}

static long count(const Node *node) {
    return node->left ? 1 + count(node->left) + count(node->right) : 1;
}

static void destroy(Node *node) {
    if (node->left) {
        destroy(node->left);
        destroy(node->right);
    }
    free(node);
}

int main(int, char **arguments) {
    long most = atol(arguments[1]);
    Node *lasting = build(most);
    for (long depth = 4; depth <= most; depth += 2) {
        long total = 0;
        for (long i = 0; i < 1L << (most - depth + 3); i++) {
            Node *tree = build(depth);
            total += count(tree);
            destroy(tree);
        }
        printf("%ld %ld\n", depth, total);
    }
    printf("%ld\n", count(lasting));
    destroy(lasting);
}
