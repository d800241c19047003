#include "fuse/vertices.h"

#include "base/grow.h"

/* A hash table with open addressing, whose size is a power of two. */
struct table {
    struct entry {
        uint64_t hash;
        const fragma_node *node; /* NULL in a free entry. */
        struct vertex *vertex;
    } * entries;
    size_t count, size;
};

struct walk {
    struct vertices *vertices;
    struct table by_address, by_contents;
    struct visit {
        const fragma_node *node;
        int next_operand;
    } * stack;
    size_t depth, capacity;
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static void place(struct table *table, struct entry entry)
{
    size_t at = entry.hash & (table->size - 1);
    while (table->entries[at].node)
        at = (at + 1) & (table->size - 1);
    table->entries[at] = entry;
    table->count++;
}

static fragma_status insert(struct table *table, struct entry entry)
{
    if (2 * table->count >= table->size) {
        struct table larger = {.size = table->size ? 4 * table->size : 32};
        larger.entries = calloc(larger.size, sizeof *larger.entries);
        if (!larger.entries)
            return FAIL_MEMORY();
        for (size_t i = 0; i < table->size; i++)
            if (table->entries[i].node)
                place(&larger, table->entries[i]);
        free(table->entries);
        *table = larger;
    }
    place(table, entry);
    return FRAGMA_OK;
}

static struct vertex *vertex_of(const struct walk *walk, const fragma_node *node)
{
    const struct table *table = &walk->by_address;
    size_t at = mix(0, (uintptr_t)node) & (table->size - 1);
    while (table->size && table->entries[at].node && table->entries[at].node != node)
        at = (at + 1) & (table->size - 1);
    return table->size ? table->entries[at].vertex : NULL;
}

static int operands_needed(const fragma_node *node)
{
    return node_count(node) || node->kind == NODE_OPAQUE ? node->operand_count : 0;
}

/* Nodes start as zeros, so their payloads compare as bytes. */
struct payload_words {
    uint64_t words[sizeof(union node_payload) / sizeof(uint64_t)];
};

static struct payload_words words_of(const fragma_node *node)
{
    struct payload_words payload;
    memcpy(&payload, &node->as, sizeof payload);
    return payload;
}

static uint64_t hash_of(const struct vertex *vertex)
{
    const struct payload_words payload = words_of(vertex->node);
    uint64_t hash = mix((uint64_t)node_count(vertex->node), vertex->node->kind);
    for (size_t i = 0; i < sizeof payload / sizeof(uint64_t); i++)
        hash = mix(hash, payload.words[i]);
    for (int i = 0; i < vertex->operand_count; i++)
        hash = mix(hash, (uintptr_t)vertex->operands[i]);
    return hash;
}

static bool computes_same(const struct vertex *a, const struct vertex *b)
{
    const fragma_node *one = a->node, *other = b->node;
    bool same = one->kind == other->kind && one->spec.type == other->spec.type &&
                one->spec.alpha == other->spec.alpha && one->range.low == other->range.low &&
                one->range.high == other->range.high && a->operand_count == b->operand_count &&
                dims_equal(&one->spec.dims, &other->spec.dims);
    for (int i = 0; same && i < a->operand_count; i++)
        same = a->operands[i] == b->operands[i];
    const struct payload_words payloads[] = {words_of(one), words_of(other)};
    return same && !memcmp(&payloads[0], &payloads[1], sizeof *payloads);
}

static struct vertex *find_twin(const struct table *table, const struct vertex *vertex,
                                uint64_t hash)
{
    for (size_t at = hash & (table->size - 1); table->size && table->entries[at].node;
         at = (at + 1) & (table->size - 1))
        if (table->entries[at].hash == hash && computes_same(table->entries[at].vertex, vertex))
            return table->entries[at].vertex;
    return NULL;
}

/* A shape that would be stored as its operand's is, is no reason to store it again. */
static struct vertex *without_reshape(struct vertex *vertex)
{
    struct shape own, inner;
    if (!vertex || vertex->node->kind != NODE_RESHAPE || !vertex->operand_count ||
        dims_storage(&vertex->node->spec.dims, FRAGMA_U8, &own) ||
        dims_storage(&vertex->operands[0]->node->spec.dims, FRAGMA_U8, &inner))
        return vertex;
    return shape_equal(own, inner) ? vertex->operands[0] : vertex;
}

/* For a node whose operands have their vertices. */
static fragma_status add_vertex(struct walk *walk, const fragma_node *node)
{
    struct vertices *vertices = walk->vertices;
    const int count = operands_needed(node);
    TRY(RESERVE(vertices->all, vertices->capacity, vertices->count + 1));
    struct vertex *vertex = calloc(1, sizeof *vertex + (size_t)count * sizeof(struct vertex *));
    if (!vertex)
        return FAIL_MEMORY();
    *vertex = (struct vertex){node, count, (struct vertex **)(vertex + 1)};
    for (int i = 0; i < count; i++) {
        struct vertex *operand = vertex_of(walk, node->operands[i]);
        vertex->operands[i] = node_reads_stored(node, i) ? without_reshape(operand) : operand;
    }
    const uint64_t hash = hash_of(vertex);
    struct vertex *twin = find_twin(&walk->by_contents, vertex, hash);
    if (twin) {
        free(vertex);
        vertex = twin;
    } else {
        vertices->all[vertices->count++] = vertex;
        TRY(insert(&walk->by_contents, (struct entry){hash, node, vertex}));
    }
    return insert(&walk->by_address, (struct entry){mix(0, (uintptr_t)node), node, vertex});
}

static fragma_status push(struct walk *walk, const fragma_node *node)
{
    if (vertex_of(walk, node))
        return FRAGMA_OK;
    TRY(RESERVE(walk->stack, walk->capacity, walk->depth + 1));
    walk->stack[walk->depth++] = (struct visit){node};
    return FRAGMA_OK;
}

static fragma_status collect(struct walk *walk, const fragma_node *root)
{
    TRY(push(walk, root));
    while (walk->depth) {
        struct visit *top = &walk->stack[walk->depth - 1];
        if (top->next_operand < operands_needed(top->node))
            TRY(push(walk, top->node->operands[top->next_operand++]));
        else
            TRY(add_vertex(walk, walk->stack[--walk->depth].node));
    }
    return FRAGMA_OK;
}

fragma_status vertices_collect(struct vertices *vertices, fragma_node *const *nodes, int count,
                               struct vertex **roots)
{
    *vertices = (struct vertices){0};
    struct walk walk = {vertices};
    fragma_status status = FRAGMA_OK;
    for (int i = 0; i < count && !status; i++) {
        status = collect(&walk, nodes[i]);
        roots[i] = without_reshape(vertex_of(&walk, nodes[i]));
    }
    free(walk.by_address.entries);
    free(walk.by_contents.entries);
    free(walk.stack);
    return status;
}

void vertices_free(struct vertices *vertices)
{
    for (size_t i = 0; i < vertices->count; i++)
        free(vertices->all[i]);
    free((void *)vertices->all);
}
