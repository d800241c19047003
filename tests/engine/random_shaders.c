/* Random shaders give the values that their generator knows.
 *
 *   engine_random_shaders [FIRST COUNT]
 *
 * tries that range of seeds, and prints each shader that goes wrong. tools/try_random_shaders does
 * so on each software driver. */
#include "reference/random_shader.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

static unsigned long first_seed = 1, seed_count = 24;

enum outcome { RIGHT, REFUSED, WRONG };

static enum outcome judge(const struct random_shader *shader, fragma_array *result)
{
    uint32_t *got = read_bytes(result);
    uint32_t place = 0;
    while (place < RANDOM_WIDTH * RANDOM_HEIGHT && got[place] == random_shader_value(shader, place))
        place++;
    const bool right = place == RANDOM_WIDTH * RANDOM_HEIGHT;
    if (!right)
        printf("element %u is %u, and should be %u\n", place, got[place],
               random_shader_value(shader, place));
    free(got);
    return right ? RIGHT : WRONG;
}

static enum outcome try_seed(fragma_context *context, unsigned long seed)
{
    struct random_shader shader = random_shader_create(seed);
    fragma_kernel *kernel;
    fragma_array *result = NULL;
    fragma_status status =
        fragma_kernel_create(context, FRAGMA_DESC(kernel, .source = shader.text), &kernel);
    if (!status)
        status = fragma_run(
            kernel, FRAGMA_DESC(run, .width = RANDOM_WIDTH, .height = RANDOM_HEIGHT), &result);
    enum outcome outcome = WRONG;
    if (status)
        printf("%s\n", fragma_last_error());
    if (status == FRAGMA_ERROR_UNSUPPORTED || status == FRAGMA_ERROR_LOOP_LIMIT)
        outcome = REFUSED;
    else if (!status)
        outcome = judge(&shader, result);
    if (outcome != RIGHT)
        printf("// seed %lu is %s\n%s\n", seed, outcome == WRONG ? "wrong" : "refused",
               shader.text);
    fragma_array_destroy(result);
    fragma_kernel_destroy(kernel);
    random_shader_destroy(&shader);
    return outcome;
}

static void random_shaders_are_right(void **state)
{
    unsigned long counts[WRONG + 1] = {0};
    fragma_device_info info = {.size = sizeof info};
    assert_ok(fragma_context_get_info(*state, &info));
    printf("%s\n", info.name);
    for (unsigned long done = 1; done <= seed_count; done++) {
        counts[try_seed(*state, first_seed + done - 1)]++;
        if (done % 100 == 0 || done == seed_count)
            printf("%lu shaders: %lu right, %lu refused, %lu wrong\n", done, counts[RIGHT],
                   counts[REFUSED], counts[WRONG]);
        (void)fflush(stdout);
    }
    assert_int_equal(counts[WRONG], 0);
    assert_true(counts[REFUSED] <= seed_count / 100);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        first_seed = strtoul(argv[1], NULL, 10);
        seed_count = strtoul(argv[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_shaders_are_right)};
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
