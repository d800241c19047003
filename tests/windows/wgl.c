/* Headless contexts beside a host's own WGL context, and across threads. */
#include "support/testing.h"

#include "platform/windows/wgl_platform.h"

#include <fragma/gl.h>

struct host {
    struct hidden_window window;
    HGLRC context;
};

static void open_host(struct host *host)
{
    const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                          .cColorBits = 24};
    assert_true(hidden_window_open(&host->window));
    HDC surface = host->window.surface;
    assert_true(SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format));
    host->context = wglCreateContext(surface);
    assert_true(wglMakeCurrent(surface, host->context));
}

static void close_host(struct host *host)
{
    assert_true(wglMakeCurrent(NULL, NULL) && wglDeleteContext(host->context));
    hidden_window_close(&host->window);
}

static fragma_status add_up(fragma_context *context, double *sum)
{
    fragma_array *array;
    fragma_stats stats = {.size = sizeof stats};
    fragma_status status = fragma_array_create(
        context, FRAGMA_DESC(array, .width = 3, .data = (float[]){1, 20, 300}), &array);
    if (!status)
        status = fragma_reduce(array, FRAGMA_DESC(reduce, .statistics = FRAGMA_STAT_SUM), &stats);
    *sum = stats.sum[0];
    return status;
}

static void assert_computes(fragma_context *context)
{
    double sum;
    assert_ok(add_up(context, &sum));
    assert_near(sum, 321, 0);
}

static void assert_current(const struct host *host)
{
    assert_ptr_equal(wglGetCurrentContext(), host->context);
    assert_ptr_equal(wglGetCurrentDC(), host->window.surface);
}

static void test_the_host_gets_its_context_back(void **state)
{
    (void)state;
    struct host host = {0};
    fragma_context *early = open_own_context(NULL);
    assert_null(wglGetCurrentContext());
    open_host(&host);
    fragma_context *late = open_own_context(NULL);
    assert_current(&host);
    assert_computes(early);
    assert_computes(late);
    assert_current(&host);
    close_context(early);
    close_context(late);
    assert_current(&host);
    close_host(&host);
}

static fragma_gl_function load_as_hosts_do(const char *name)
{
    const PROC function = wglGetProcAddress(name);
    return (fragma_gl_function)(function ? function
                                         : GetProcAddress(GetModuleHandleA("opengl32.dll"), name));
}

static void test_a_hosts_context_is_adopted(void **state)
{
    (void)state;
    struct host host = {0};
    fragma_context *context;
    double sum;
    open_host(&host);
    assert_ok(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = load_as_hosts_do), NULL, &context));
    assert_computes(context);
    assert_true(wglMakeCurrent(NULL, NULL));
    assert_fails(add_up(context, &sum), FRAGMA_ERROR_NO_DEVICE, "not current");
    assert_true(wglMakeCurrent(host.window.surface, host.context));
    fragma_context_destroy(context);
    close_host(&host);
}

static void *create_context(void *context)
{
    (void)fragma_context_create(NULL, context);
    return NULL;
}

static void *destroy_context(void *context)
{
    fragma_context_destroy(context);
    return NULL;
}

static void call_on_a_thread(void *(*function)(void *), void *argument)
{
    os_thread thread;
    assert_true(os_thread_start(&thread, function, argument));
    os_thread_join(thread);
}

static BOOL CALLBACK count_if_own(HWND window, LPARAM count)
{
    DWORD process = 0;
    char kind[16] = "";
    GetWindowThreadProcessId(window, &process);
    GetClassNameA(window, kind, sizeof kind);
    *(int *)count += process == GetCurrentProcessId() && lstrcmpA(kind, "fragma") == 0;
    return TRUE;
}

/* Other tests have windows on the same desktop. */
static int count_own_windows(void)
{
    int count = 0;
    EnumWindows(count_if_own, (LPARAM)&count);
    return count;
}

static void test_a_context_outlives_its_thread_and_leaves_no_window(void **state)
{
    (void)state;
    fragma_context *context = NULL;
    call_on_a_thread(create_context, (void *)&context);
    assert_computes(context);
    assert_int_equal(count_own_windows(), 1);
    call_on_a_thread(destroy_context, context);
    assert_int_equal(count_own_windows(), 0);
}

/* A driver that has versions up to 4.3, and may have reset notification. */
static struct {
    bool tells_resets;
    int version, profile, strategy; /* Of the context that it made. */
} driver;

static HGLRC WINAPI create_in_model(HDC surface, HGLRC shared, const int *attributes)
{
    (void)surface, (void)shared;
    driver.version = driver.profile = driver.strategy = 0;
    for (; *attributes; attributes += 2) {
        driver.version += attributes[1] * (*attributes == 0x2091 ? 10 : *attributes == 0x2092);
        driver.profile += *attributes == 0x9126 ? attributes[1] : 0;
        driver.strategy += *attributes == 0x8256 ? attributes[1] : 0;
    }
    return driver.version <= 43 && (driver.tells_resets || !driver.strategy) ? (HGLRC)&driver
                                                                             : NULL;
}

/* Wine has no reset notification. The numbers are those of WGL_ARB_create_context and its kin. */
static void test_reset_notification_is_asked_for(void **state)
{
    (void)state;
    for (int attempt = 0; attempt < 4; attempt++) {
        const bool es = attempt / 2;
        driver.tells_resets = attempt % 2;
        assert_non_null(wgl_create_newest(create_in_model, NULL, es));
        assert_int_equal(driver.version, es ? 32 : 43);
        assert_int_equal(driver.profile, es ? 4 : 1);
        assert_int_equal(driver.strategy, driver.tells_resets ? 0x8252 : 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_host_gets_its_context_back),
        cmocka_unit_test(test_a_hosts_context_is_adopted),
        cmocka_unit_test(test_a_context_outlives_its_thread_and_leaves_no_window),
        cmocka_unit_test(test_reset_notification_is_asked_for)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
