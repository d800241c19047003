/* Finds the steady temperature of a plate by conjugate gradients. Each dot product stays on the
 * device as a 1 x 1 array that the next kernel reads, so the loop never waits for a readback.
 *
 *     conjugate_gradient SIZE STEPS HEAT.npy TEMPERATURE.npy PICTURE.png
 */
#include <fragma/fragma.h>
#include <fragma/io.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static fragma_context *context;

static void check(fragma_status status)
{
    if (status == FRAGMA_OK)
        return;
    fprintf(stderr, "%s\n", fragma_last_error());
    fragma_context_destroy(context);
    exit(EXIT_FAILURE);
}

static fragma_kernel *load(const char *path)
{
    fragma_kernel *kernel;
    check(fragma_kernel_create(context, FRAGMA_DESC(kernel, .path = path), &kernel));
    return kernel;
}

static fragma_array *run(fragma_kernel *kernel, const fragma_input *inputs)
{
    fragma_array *result;
    check(fragma_run(kernel, FRAGMA_DESC(run, .inputs = inputs), &result));
    return result;
}

static fragma_array *dot(fragma_array *a, fragma_array *b)
{
    fragma_array *result;
    check(fragma_dot_to_array(a, b, NULL, &result));
    return result;
}

/* base + side * (above / below) * along */
static fragma_array *move(fragma_kernel *step, fragma_array *base, float side, fragma_array *above,
                          fragma_array *below, fragma_array *along)
{
    check(fragma_kernel_set_floats(step, "side", 1, &side));
    return run(step,
               (fragma_input[]){
                   {"base", base}, {"above", above}, {"below", below}, {"along", along}, {0}});
}

static void replace(fragma_array **array, fragma_array *next)
{
    fragma_array_destroy(*array);
    *array = next;
}

static uint64_t downloaded_bytes(void)
{
    fragma_counters counters = {.size = sizeof counters};
    check(fragma_context_get_counters(context, &counters));
    return counters.downloaded_bytes;
}

static fragma_array *solve(fragma_kernel *heat, int size, int steps)
{
    fragma_kernel *laplace = load(FOLDER "/laplace.glsl"), *step = load(FOLDER "/step.glsl");
    fragma_array *solution, *residual, *direction;
    check(
        fragma_array_create(context, FRAGMA_DESC(array, .width = size, .height = size), &solution));
    check(fragma_run(heat, FRAGMA_DESC(run, .width = size, .height = size), &residual));
    check(fragma_run(heat, FRAGMA_DESC(run, .width = size, .height = size), &direction));

    const uint64_t before = downloaded_bytes();
    fragma_array *error = dot(residual, residual);
    for (int i = 0; i < steps; i++) {
        fragma_array *product = run(laplace, (fragma_input[]){{"direction", direction}, {0}});
        fragma_array *curvature = dot(direction, product);
        replace(&solution, move(step, solution, 1, error, curvature, direction));
        replace(&residual, move(step, residual, -1, error, curvature, product));
        fragma_array *next_error = dot(residual, residual);
        replace(&direction, move(step, residual, 1, next_error, error, direction));
        replace(&error, next_error);
        fragma_array_destroy(curvature);
        fragma_array_destroy(product);
    }
    printf("bytes read back: %" PRIu64 "\n", downloaded_bytes() - before);

    float square;
    check(fragma_array_read(error, NULL, &square));
    printf("residual: %g\n", sqrt((double)square));
    return solution;
}

static void draw(fragma_array *field, const char *path)
{
    fragma_kernel *painter = load(FOLDER "/picture.glsl");
    fragma_array *peak;
    check(fragma_reduce_to_array(field, FRAGMA_DESC(reduce, .statistics = FRAGMA_STAT_MAX), &peak));
    check(fragma_kernel_set_output_type(painter, NULL, FRAGMA_U8));
    check(fragma_save(run(painter, (fragma_input[]){{"field", field}, {"peak", peak}, {0}}), path,
                      NULL));
}

int main(int count, char **words)
{
    const long size = count == 6 ? strtol(words[1], NULL, 10) : 0;
    const long steps = count == 6 ? strtol(words[2], NULL, 10) : 0;
    if (size < 1 || size > INT32_MAX || steps < 1 || steps > INT32_MAX) {
        fprintf(stderr, "usage: %s SIZE STEPS HEAT.npy TEMPERATURE.npy PICTURE.png\n", words[0]);
        return EXIT_FAILURE;
    }
    check(fragma_context_create(NULL, &context));
    fragma_kernel *heat = load(FOLDER "/heat.glsl");
    fragma_array *sources, *temperature = solve(heat, (int)size, (int)steps);
    check(fragma_run(heat, FRAGMA_DESC(run, .width = (int)size, .height = (int)size), &sources));
    check(fragma_save(sources, words[3], NULL));
    check(fragma_save(temperature, words[4], NULL));
    draw(temperature, words[5]);
    fragma_context_destroy(context);
    return EXIT_SUCCESS;
}
