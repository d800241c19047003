/* A headless context beside a host's own GLX and EGL contexts. */
#include "support/testing.h"

#include "platform/egl.h"
#include "platform/headless.h"
#include "platform/platform.h"
#include "support/window.h"

#include <glad/gl.h>
#include <pthread.h>

/* Each context is told from the others by its clear colour. */
static void mark_current(float mark)
{
    ((PFNGLCLEARCOLORPROC)egl_platform.load_function("glClearColor"))(mark, 0, 0, 0);
}

static float current_mark(void)
{
    float colour[4] = {-1};
    ((PFNGLGETFLOATVPROC)egl_platform.load_function("glGetFloatv"))(GL_COLOR_CLEAR_VALUE, colour);
    return colour[0];
}

static struct headless *create_marked(bool es, float mark)
{
    struct headless *context;
    assert_ok(headless_create(0, es, &context));
    assert_ok(headless_enter(context));
    mark_current(mark);
    headless_leave(context);
    return context;
}

static void expect_mark(struct headless *context, float mark)
{
    assert_ok(headless_enter(context));
    assert_near(current_mark(), mark, 0);
    headless_leave(context);
}

/* Must run first: the early context is made before the process has loaded GLX. */
static void a_glx_host_gets_its_context_back(void **state)
{
    (void)state;
    struct headless *early = create_marked(false, 0.25F);
    GLFWwindow *window = open_window(false);
    glfwMakeContextCurrent(window);
    assert_null(egl_get()->GetCurrentContext());
    mark_current(0.5F);
    struct headless *late = create_marked(true, 0.75F);
    for (int round = 0; round < 2; round++) {
        expect_mark(early, 0.25F);
        assert_near(current_mark(), 0.5, 0);
        expect_mark(late, 0.75F);
        assert_near(current_mark(), 0.5, 0);
    }
    headless_destroy(early);
    headless_destroy(late);
    assert_near(current_mark(), 0.5, 0);
    glfwDestroyWindow(window);
}

static void an_egl_host_gets_its_binding_back(void **state)
{
    (void)state;
    const struct egl *egl = egl_get();
    void *display = egl_open_display(egl, &egl->devices[0]), *config;
    const int32_t wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                              EGL_OPENGL_ES3_BIT, EGL_NONE};
    const int32_t size[] = {EGL_WIDTH, 4, EGL_HEIGHT, 4, EGL_NONE};
    const int32_t version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    int32_t count;
    assert_true(egl->BindAPI(EGL_OPENGL_ES_API));
    assert_true(egl->ChooseConfig(display, wanted, &config, 1, &count));
    void *draw = egl->CreatePbufferSurface(display, config, size);
    void *read = egl->CreatePbufferSurface(display, config, size);
    void *host = egl->CreateContext(display, config, NULL, version);
    assert_true(egl->MakeCurrent(display, draw, read, host));
    mark_current(0.5F);

    struct headless *context = create_marked(false, 0.25F);
    expect_mark(context, 0.25F);
    headless_destroy(context);

    assert_int_equal(egl->QueryAPI(), EGL_OPENGL_ES_API);
    assert_ptr_equal(egl->GetCurrentDisplay(), display);
    assert_ptr_equal(egl->GetCurrentContext(), host);
    assert_ptr_equal(egl->GetCurrentSurface(EGL_DRAW), draw);
    assert_ptr_equal(egl->GetCurrentSurface(EGL_READ), read);
    assert_near(current_mark(), 0.5, 0);
    /* These fail on a display that was terminated. */
    assert_true(egl->MakeCurrent(display, NULL, NULL, NULL));
    assert_true(egl->DestroySurface(display, draw) && egl->DestroySurface(display, read));
    assert_true(egl->DestroyContext(display, host));
}

struct visit {
    struct headless *context;
    fragma_status status;
    float mark;
};

static void *visit_context(void *argument)
{
    struct visit *visit = argument;
    visit->status = headless_enter(visit->context);
    if (visit->status == FRAGMA_OK) {
        visit->mark = current_mark();
        headless_leave(visit->context);
    }
    return NULL;
}

static struct visit visit_from_thread(struct headless *context)
{
    struct visit visit = {.context = context};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, visit_context, &visit), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    return visit;
}

static void a_context_moves_between_threads(void **state)
{
    (void)state;
    struct headless *context = create_marked(false, 0.25F);
    assert_null(egl_get()->GetCurrentContext());
    const struct visit visit = visit_from_thread(context);
    assert_ok(visit.status);
    assert_near(visit.mark, 0.25, 0);
    expect_mark(context, 0.25F);
    headless_destroy(context);
}

static void a_missing_device_is_named(void **state)
{
    (void)state;
    int count;
    struct headless *context;
    assert_ok(headless_device_count(&count));
    assert_fails(headless_create(count, false, &context), FRAGMA_ERROR_NO_DEVICE, "no device");
    assert_null(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glx_host_gets_its_context_back),
        cmocka_unit_test(an_egl_host_gets_its_binding_back),
        cmocka_unit_test(a_context_moves_between_threads),
        cmocka_unit_test(a_missing_device_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
