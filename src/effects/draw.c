#include "effects/draw.h"

#include "base/numbers.h"
#include "glsl/lexer.h"

#include <math.h>
#include <string.h>

#define MESH_INPUT "fg_mesh"

/* A field of view of 45 degrees. The planes lie this many times nearer and farther than the origin.
 */
#define FOCAL_LENGTH 2.414213562373095
#define DEPTH_RANGE 50.0

static double length_of(const double vector[3])
{
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

static fragma_status check_draw(const fragma_effect_shader_desc *desc)
{
    const struct shape shape = array_shape(desc->mesh);
    if (!desc->vertex_path && !desc->vertex_source)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a mesh needs a vertex shader");
    if (desc->passes || desc->dialect > FRAGMA_DIALECT_GLSL)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a mesh is drawn by plain GLSL, with no list of passes");
    if (shape.width != FRAGMA_MESH_COLUMNS || shape.height % 3 || shape.channels != 4 ||
        shape.type != FRAGMA_F32)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "a mesh has three rows for each triangle, each of %d vectors of four f32",
                    FRAGMA_MESH_COLUMNS);
    if (desc->camera && !isnormal((float)length_of(desc->camera)))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "`camera` must be a point other than the origin");
    return FRAGMA_OK;
}

fragma_status draw_describe(struct draw *draw, fragma_effect_shader_desc *desc,
                            struct effect_shader *shader)
{
    static const double default_camera[] = {1.5, 1.2, 2.4};
    TRY(check_draw(desc));
    const size_t size = sizeof *draw->passes;
    *draw = (struct draw){.mesh = {sizeof draw->mesh, MESH_INPUT, .array = desc->mesh,
                                   .meaning = FRAGMA_MEANING_MESH},
                          .passes = {{size, desc->vertex_path, desc->vertex_source,
                                      .common_source = "#include <fragma/mesh/vertex.glsl>\n",
                                      .buffer = "fg_vertices", .size_of = MESH_INPUT},
                                     {size, "<fragma/mesh/boxes.glsl>", .buffer = "fg_boxes",
                                      .width = "5", .height = "$HEIGHT / 3", .size_of = MESH_INPUT},
                                     {size, desc->path, desc->source}},
                          .list = {&draw->passes[0], &draw->passes[1], &draw->passes[2]}};
    if (!desc->path && !desc->source)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a shader needs a path or a source");
    desc->passes = draw->list;
    desc->source = desc->vertex_source = NULL;
    shader->info.dialect = FRAGMA_DIALECT_GLSL;
    shader->draws = true;
    memcpy(shader->camera, desc->camera ? desc->camera : default_camera, sizeof shader->camera);
    return FRAGMA_OK;
}

fragma_status draw_link(fragma_effect *effect, struct effect_pass *vertices,
                        fragma_effect_pass_desc *fragments)
{
    const struct source *source = shader_source(vertices->kernel->shader);
    vertices->width = effect_keep_format(effect, "%d", source->vertex_slots);
    fragments->common_source = effect_keep_format(
        effect, "#define FG_VARYINGS %s\n#include <fragma/mesh/fragment.glsl>\n", source->varyings);
    return effect->out_of_memory ? FAIL_MEMORY() : FRAGMA_OK;
}

/* Which transforms a matrix holds. */
enum { MODEL = 1, VIEW = 2, PROJECTION = 4, NORMAL = 8 };

static const char *member_name(const struct effect_variable *uniform)
{
    const char *dot = strrchr(uniform->shown.name, '.');
    return dot ? dot + 1 : uniform->shown.name;
}

static int transforms_of(const struct effect_variable *uniform)
{
    static const char *const others[] = {"inv", "light", "shadow", "prev", "tex", "uv"};
    static const struct {
        const char *part;
        int transforms;
    } parts[] = {{"model", MODEL},        {"world", MODEL},     {"view", VIEW},
                 {"proj", PROJECTION},    {"mv", MODEL | VIEW}, {"vp", VIEW | PROJECTION},
                 {"pmatrix", PROJECTION}, {"normal", NORMAL}};
    const char *name = member_name(uniform);
    int transforms = 0;
    if (strcmp(uniform->shown.glsl_type, "mat4") != 0 &&
        strcmp(uniform->shown.glsl_type, "mat3") != 0)
        return 0;
    /* "uView" holds "uv" by chance. */
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (name_mentions(name, others[i]) && !name_mentions(name, "uview"))
            return 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        transforms |= name_mentions(name, parts[i].part) ? parts[i].transforms : 0;
    return transforms;
}

/* Normals go into the space of the eye where the shader has one matrix for model and view. */
static bool lights_in_eye_space(const fragma_effect *effect, int shader)
{
    FOR_EACH_VARIABLE (other, effect)
        if (other->role == FRAGMA_ROLE_UNIFORM && other->shown.shader == shader &&
            transforms_of(other) == (MODEL | VIEW))
            return true;
    return false;
}

/* By column. The camera looks at the origin with y up, or with z down from straight above. */
static void look_from(const double eye[3], double view[4][4])
{
    const double distance = length_of(eye), across = hypot(eye[0], eye[2]);
    const double back[] = {eye[0] / distance, eye[1] / distance, eye[2] / distance};
    const double right[] = {across > 0 ? eye[2] / across : 1, 0, across > 0 ? -eye[0] / across : 0};
    for (int i = 0; i < 3; i++) {
        view[i][0] = right[i];
        view[i][1] =
            back[(i + 1) % 3] * right[(i + 2) % 3] - back[(i + 2) % 3] * right[(i + 1) % 3];
        view[i][2] = back[i];
    }
    view[3][2] = -distance;
}

static void project(double column[4], double aspect, double distance)
{
    const double nearest = distance / DEPTH_RANGE, farthest = distance * DEPTH_RANGE;
    const double z = column[2];
    column[0] *= FOCAL_LENGTH / aspect;
    column[1] *= FOCAL_LENGTH;
    column[2] =
        ((farthest + nearest) * z + 2 * farthest * nearest * column[3]) / (nearest - farthest);
    column[3] = -z;
}

bool draw_camera_value(const fragma_effect *effect, const struct effect_variable *uniform,
                       double aspect, double values[16])
{
    const double *eye = effect->shaders[uniform->shown.shader - 1].camera;
    const char *name = member_name(uniform);
    if (strcmp(uniform->shown.glsl_type, "vec3") == 0 && uniform->shown.components == 3) {
        memcpy(values, eye, 3 * sizeof *values);
        return name_mentions(name, "pos") &&
               (name_mentions(name, "cam") || name_mentions(name, "eye") ||
                name_mentions(name, "view"));
    }
    const int transforms = transforms_of(uniform), side = uniform->shown.components == 9 ? 3 : 4;
    double matrix[4][4] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
    if (!transforms || uniform->shown.components != side * side)
        return false;
    if (transforms & VIEW ||
        (transforms & NORMAL && lights_in_eye_space(effect, uniform->shown.shader)))
        look_from(eye, matrix);
    if (transforms & NORMAL)
        matrix[3][2] = 0;
    for (int column = 0; column < side; column++) {
        if (transforms & PROJECTION)
            project(matrix[column], aspect, length_of(eye));
        memcpy(values + (ptrdiff_t)column * side, matrix[column], (size_t)side * sizeof *values);
    }
    return true;
}
