#include "io/effects/obj.h"

#include "base/numbers.h"
#include "base/status.h"
#include "os/system.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

/* Its extension chooses Assimp's reader. */
#define ONLY_NAME "mesh.obj"

struct library {
    __typeof__(aiImportFileEx) *import;
    __typeof__(aiReleaseImport) *release;
    __typeof__(aiGetErrorString) *error;
};

/* The one file that Assimp can open, so that a line such as mtllib reads nothing. */
struct file {
    struct aiFile calls;
    const char *bytes;
    size_t size, position;
};

static fragma_status load_library(struct library *assimp)
{
    void *handle = os_open_library(ASSIMP_SONAME, false);
    if (handle)
        *assimp = (struct library){
            (__typeof__(assimp->import))os_find_function(handle, "aiImportFileEx"),
            (__typeof__(assimp->release))os_find_function(handle, "aiReleaseImport"),
            (__typeof__(assimp->error))os_find_function(handle, "aiGetErrorString")};
    if (!handle || !assimp->import || !assimp->release || !assimp->error)
        return FAIL(FRAGMA_ERROR_FORMAT, "OBJ needs Assimp, which cannot be loaded: %s",
                    os_library_error());
    return FRAGMA_OK;
}

static size_t read_file(struct aiFile *calls, char *to, size_t size, size_t count)
{
    struct file *file = (struct file *)calls;
    count = size ? MIN(count, (file->size - file->position) / size) : 0;
    memcpy(to, file->bytes + file->position, size * count);
    file->position += size * count;
    return count;
}

static size_t tell_position(struct aiFile *calls)
{
    return ((struct file *)calls)->position;
}

static size_t tell_size(struct aiFile *calls)
{
    return ((struct file *)calls)->size;
}

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin)
{
    struct file *file = (struct file *)calls;
    offset += origin == aiOrigin_CUR ? file->position : origin == aiOrigin_END ? file->size : 0;
    file->position = MIN(offset, file->size);
    return offset <= file->size ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *name, const char *mode)
{
    (void)mode;
    struct file *file = strcmp(name, ONLY_NAME) == 0 ? malloc(sizeof *file) : NULL;
    if (file)
        memcpy(file, system->UserData, sizeof *file);
    return (struct aiFile *)file;
}

static void close_file(struct aiFileIO *system, struct aiFile *file)
{
    (void)system;
    free(file);
}

static void put_vector(float to[4], const struct aiVector3D *list, unsigned index)
{
    const struct aiVector3D vector = list ? list[index] : (struct aiVector3D){0};
    memcpy(to, (float[]){vector.x, vector.y, vector.z, 1}, 4 * sizeof *to);
}

static void put_vertex(float (*to)[4], const struct aiMesh *part, unsigned index)
{
    const struct aiColor4D color =
        part->mColors[0] ? part->mColors[0][index] : (struct aiColor4D){1, 1, 1, 1};
    float bitangent[4], handedness = 0;
    put_vector(to[0], part->mVertices, index);
    put_vector(to[1], part->mNormals, index);
    put_vector(to[2], part->mTextureCoords[0], index);
    memcpy(to[3], (float[]){color.r, color.g, color.b, color.a}, sizeof to[3]);
    put_vector(to[4], part->mTangents, index);
    put_vector(bitangent, part->mBitangents, index);
    for (int i = 0; i < 3; i++)
        handedness += bitangent[i] * (to[1][(i + 1) % 3] * to[4][(i + 2) % 3] -
                                      to[1][(i + 2) % 3] * to[4][(i + 1) % 3]);
    to[4][3] = handedness < 0 ? -1 : 1;
}

/* Counts the triangles' vertices, and writes them unless `rows` is NULL. */
static size_t put_triangles(const struct aiScene *scene, float (*rows)[4])
{
    size_t count = 0;
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        const struct aiMesh *part = scene->mMeshes[m];
        for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces;
             face++)
            for (int i = 0; i < 3 && face->mNumIndices == 3; i++, count++)
                if (rows)
                    put_vertex(rows + count * FRAGMA_MESH_COLUMNS, part, face->mIndices[i]);
    }
    return count;
}

static fragma_status make_mesh(fragma_context *context, const struct aiScene *scene,
                               fragma_array **mesh)
{
    const size_t count = put_triangles(scene, NULL);
    if (!count || count > INT32_MAX)
        return FAIL(FRAGMA_ERROR_FORMAT, "the mesh has %s faces", count ? "too many" : "no");
    float(*rows)[4] = calloc(count * FRAGMA_MESH_COLUMNS, sizeof *rows);
    if (!rows)
        return FAIL_MEMORY();
    (void)put_triangles(scene, rows);
    const fragma_status status =
        fragma_array_create(context,
                            FRAGMA_DESC(array, .width = FRAGMA_MESH_COLUMNS,
                                        .height = (int32_t)count, .channels = 4, .data = rows),
                            mesh);
    free(rows);
    return status;
}

fragma_status obj_read(fragma_context *context, const struct text *text, fragma_array **mesh)
{
    struct library assimp;
    TRY(load_library(&assimp));
    const size_t mark = strncmp(text->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    struct file file = {
        {read_file, NULL, tell_position, tell_size, seek}, text->data + mark, text->length - mark};
    struct aiFileIO system = {open_file, close_file, (char *)&file};
    const struct aiScene *scene =
        assimp.import(ONLY_NAME,
                      aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                          aiProcess_GenNormals | aiProcess_CalcTangentSpace,
                      &system);
    if (!scene)
        return FAIL(FRAGMA_ERROR_FORMAT, "this is no valid OBJ mesh: %s", assimp.error());
    const fragma_status status = make_mesh(context, scene, mesh);
    assimp.release(scene);
    return status;
}
