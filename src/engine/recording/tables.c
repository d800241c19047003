/* Constants that operations compute once, such as filter weights. */
#include "engine/recording/record.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TABLES = 64, MOST_TABLE_BYTES = 32 << 20 };

struct table {
    struct node node;
    struct store *store;
    void (*fill)(const void *key, void *rows);
    size_t key_size;
    unsigned char key[];
};

void tables_trim(fragma_context *context, bool everything)
{
    int count = 0;
    uint64_t bytes = 0;
    FOR_EACH (struct table, table, &context->tables) {
        count++;
        bytes += shape_bytes(table->store->shape);
    }
    FOR_EACH (struct table, table, &context->tables) {
        if (!everything && count <= MOST_TABLES && bytes <= MOST_TABLE_BYTES)
            break;
        count--;
        bytes -= shape_bytes(table->store->shape);
        list_remove(&table->node);
        store_release(&table->store);
        free(table);
    }
}

struct store *op_table(struct op *op, struct shape shape, void (*fill)(const void *key, void *rows),
                       const void *key, size_t key_size)
{
    struct node *tables = &op->context->tables;
    FOR_EACH (struct table, table, tables)
        if (table->fill == fill && table->key_size == key_size &&
            shape_equal(table->store->shape, shape) &&
            (!key_size || !memcmp(table->key, key, key_size))) {
            list_move_to_end(tables, &table->node);
            return record_store(op, table->store);
        }
    struct store *store = record_new_store(op, shape);
    if (!store || !op_check(op, backing_allocate(&store->backing, shape, false)))
        return NULL;
    fill(key, memset(store->backing.data, 0, (size_t)shape_bytes(shape)));
    store->on_host = true;
    struct table *table = malloc(sizeof *table + key_size);
    if (table) { /* Without it the table is only not kept. */
        *table = (struct table){.store = store_retain(store), .fill = fill, .key_size = key_size};
        if (key_size)
            memcpy(table->key, key, key_size);
        list_append(tables, &table->node);
        tables_trim(op->context, false);
    }
    return store;
}

struct store *op_zeros(struct op *op, struct shape shape)
{
    struct store *store = record_new_store(op, shape);
    if (store) {
        store->backing =
            (struct backing){.kind = BACKING_ZEROS, .row_bytes = shape_row_bytes(shape)};
        store->on_host = true;
    }
    return store;
}

struct store *op_stream(struct op *op, struct shape shape, fragma_read_callback read, void *data)
{
    struct store *store = record_new_store(op, shape);
    if (store) {
        store->backing = (struct backing){.kind = BACKING_STREAM,
                                          .row_bytes = shape_row_bytes(shape),
                                          .read = read,
                                          .user = data};
        store->on_host = true;
    }
    return store;
}
