/* A hash that tells whether memory has changed, at about the speed of reading it. */
#include "native.h"

#include <pthread.h>

enum { LANES = 8, BLOCK = LANES * sizeof(uint64_t), AHEAD = 2048 };

/* For either argument it is one to one, so a change of a single word always shows. */
static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    hash ^= word;
    return (hash << 29 | hash >> 35) * UINT64_C(0x9E3779B97F4A7C15);
}

static uint64_t hash_bytes(const uint8_t *bytes, size_t size)
{
    uint64_t lanes[LANES] = {1, 2, 3, 4, 5, 6, 7, 8}, hash = size;
    for (; size >= BLOCK; size -= BLOCK, bytes += BLOCK) {
        __builtin_prefetch(bytes + (size > AHEAD ? AHEAD : 0));
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++) {
            uint64_t word;
            memcpy(&word, bytes + i * sizeof word, sizeof word);
            lanes[i] = mix(lanes[i], word);
        }
    }
    for (size_t i = 0; i < size; i++)
        hash = mix(hash, bytes[i]);
    for (size_t i = 0; i < LANES; i++)
        hash = mix(hash, lanes[i]);
    return hash;
}

struct piece {
    const uint8_t *bytes;
    size_t size;
    uint64_t hash;
    pthread_t thread;
    bool has_thread;
};

static void *hash_piece(void *data)
{
    struct piece *piece = data;
    piece->hash = hash_bytes(piece->bytes, piece->size);
    return NULL;
}

/* One core cannot read as fast as memory delivers. */
static uint64_t hash_in_pieces(const uint8_t *bytes, size_t size)
{
    enum { PIECES = 4, WORTH_THREADS = 8 << 20 };
    if (size < WORTH_THREADS)
        return hash_bytes(bytes, size);
    struct piece pieces[PIECES];
    const size_t each = size / PIECES / BLOCK * BLOCK;
    for (size_t i = 0; i < PIECES; i++) {
        const bool is_last = i == PIECES - 1;
        pieces[i] = (struct piece){bytes + i * each, is_last ? size - i * each : each};
        pieces[i].has_thread =
            !is_last && !pthread_create(&pieces[i].thread, NULL, hash_piece, &pieces[i]);
        if (!pieces[i].has_thread)
            hash_piece(&pieces[i]);
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < PIECES; i++) {
        if (pieces[i].has_thread)
            pthread_join(pieces[i].thread, NULL);
        hash = mix(hash, pieces[i].hash);
    }
    return hash;
}

static PyObject *fingerprint(PyObject *module, PyObject *memory)
{
    (void)module;
    enum { WORTH_A_SWITCH = 1 << 18 };
    Py_buffer buffer;
    if (PyObject_GetBuffer(memory, &buffer, PyBUF_SIMPLE))
        return NULL;
    PyThreadState *thread = buffer.len < WORTH_A_SWITCH ? NULL : PyEval_SaveThread();
    const uint64_t hash = hash_in_pieces(buffer.buf, (size_t)buffer.len);
    if (thread)
        PyEval_RestoreThread(thread);
    PyBuffer_Release(&buffer);
    return PyLong_FromUnsignedLongLong(hash);
}

PyMethodDef fingerprint_methods[] = {{"fingerprint", fingerprint, METH_O}, {0}};
