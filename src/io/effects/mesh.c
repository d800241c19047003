/* Meshes in files. */
#include "base/status.h"
#include "io/effects/obj.h"

#include <fragma/io.h>

#include <stdlib.h>
#include <string.h>

static fragma_status read_mesh(fragma_context *context, struct text *text, fragma_array **mesh)
{
    if (strlen(text->data) != text->length)
        return FAIL(FRAGMA_ERROR_FORMAT, "holds zero bytes, so it is no OBJ mesh in UTF-8");
    /* Assimp drops a last line that is not ended. */
    text_add(text, "\n");
    if (text->failed)
        return FAIL_MEMORY();
#if HAVE_ASSIMP
    return obj_read(context, text, mesh);
#else
    (void)context;
    (void)mesh;
    return FAIL(FRAGMA_ERROR_FORMAT, "OBJ needs Assimp, and fragma was built without it");
#endif
}

fragma_status fragma_mesh_load(fragma_context *context, const char *path, fragma_array **mesh)
{
    REQUIRE(mesh);
    *mesh = NULL;
    REQUIRE(context);
    REQUIRE(path);
    struct text text = {0};
    fragma_status status = text_read_file(&text, path);
    if (!status)
        status = read_mesh(context, &text, mesh);
    free(text.data);
    return status == FRAGMA_ERROR_FORMAT ? FAIL(status, "%s: %s", path, fragma_last_error())
                                         : status;
}
