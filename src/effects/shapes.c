/* The built-in meshes: grids of quads over a surface. */
#include "base/status.h"

#include <fragma/effect.h>

#include <math.h>
#include <stdlib.h>

enum { POSITION, NORMAL, UV, COLOR, TANGENT };
enum { MERIDIANS = 64, PARALLELS = 32 };

#define PI 3.14159265358979323846

struct vertex {
    float columns[FRAGMA_MESH_COLUMNS][4];
};

/* Face 0 is the quad's, and faces +z. */
static void place_on_face(struct vertex *vertex, int face, double half, double out, double u,
                          double v)
{
    static const float axes[6][3][3] = {
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}},
        {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
        {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}};
    for (int i = 0; i < 3; i++) {
        const float right = axes[face][0][i], up = axes[face][1][i], normal = axes[face][2][i];
        vertex->columns[POSITION][i] =
            (float)(half * ((2 * u - 1) * right + (2 * v - 1) * up) + out * normal);
        vertex->columns[NORMAL][i] = normal;
        vertex->columns[TANGENT][i] = right;
    }
}

/* The middle of a texture faces +z. The seam and the poles are exact, so that nothing gapes. */
static void place_on_sphere(struct vertex *vertex, double u, double v)
{
    const double longitude = 2 * PI * (u < 1 ? u - 0.5 : -0.5), latitude = PI * (v - 0.5);
    const double radius = v > 0 && v < 1 ? cos(latitude) : 0;
    const double position[] = {radius * sin(longitude), sin(latitude), radius * cos(longitude)};
    for (int i = 0; i < 3; i++)
        vertex->columns[POSITION][i] = vertex->columns[NORMAL][i] = (float)position[i];
    vertex->columns[TANGENT][0] = (float)cos(longitude);
    vertex->columns[TANGENT][2] = (float)-sin(longitude);
}

static struct vertex make_vertex(fragma_mesh_shape shape, int quad, int corner)
{
    static const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    double u = corners[corner][0], v = corners[corner][1];
    if (shape == FRAGMA_MESH_SPHERE) {
        const div_t cell = div(quad, MERIDIANS);
        u = (cell.rem + u) / MERIDIANS;
        v = (cell.quot + v) / PARALLELS;
    }
    struct vertex vertex = {
        {{0, 0, 0, 1}, {0, 0, 0, 1}, {(float)u, (float)v, 0, 1}, {1, 1, 1, 1}, {0, 0, 0, 1}}};
    if (shape == FRAGMA_MESH_SPHERE)
        place_on_sphere(&vertex, u, v);
    else if (shape == FRAGMA_MESH_CUBE)
        place_on_face(&vertex, quad, 0.5, 0.5, u, v);
    else
        place_on_face(&vertex, 0, 1, 0, u, v);
    return vertex;
}

fragma_status fragma_mesh_create(fragma_context *context, fragma_mesh_shape shape,
                                 fragma_array **mesh)
{
    static const int quad_counts[] = {1, 6, MERIDIANS * PARALLELS};
    REQUIRE(mesh);
    *mesh = NULL;
    if ((unsigned)shape > FRAGMA_MESH_SPHERE)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_mesh_shape", (int)shape);
    const int count = 6 * quad_counts[shape];
    struct vertex *vertices = malloc((size_t)count * sizeof *vertices);
    if (!vertices)
        return FAIL_MEMORY();
    for (int i = 0; i < count; i++)
        vertices[i] = make_vertex(shape, i / 6, i % 6);
    const fragma_status status =
        fragma_array_create(context,
                            FRAGMA_DESC(array, .width = FRAGMA_MESH_COLUMNS, .height = count,
                                        .channels = 4, .data = vertices),
                            mesh);
    free(vertices);
    return status;
}
