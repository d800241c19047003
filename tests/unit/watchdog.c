/* Watchdog discovery, on made-up sysfs trees and registries. */
#include "support/testing.h"

#include "platform/watchdog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CARD0 "class/drm/card0/"
#define CARD1 "class/drm/card1/"
#define DRIVER(card, name) card "device/uevent", "DRIVER=" name "\nPCI_CLASS=30000\n"
#define LOCKUP "module/amdgpu/parameters/lockup_timeout"
#define PREEMPT "engine/rcs0/preempt_timeout_ms"
#define HEARTBEAT "engine/rcs0/heartbeat_interval_ms"
#define XE_PREEMPT "device/tile0/gt0/engines/rcs/preempt_timeout_us"
#define XE_JOB "device/tile0/gt0/engines/rcs/job_timeout_ms"

struct machine {
    const char *node, *vendor, *renderer;
    const char *files[11]; /* Paths and their contents, in turn. */
};

static void write_file(const char *root, const char *name, const char *content)
{
    char path[256];
    (void)snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(content, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

/* Removes the file and every folder that this empties. */
static void remove_file(const char *root, const char *name)
{
    char path[256];
    (void)snprintf(path, sizeof path, "%s/%s", root, name);
    while (remove(path) == 0 && strchr(path, '/'))
        *strrchr(path, '/') = '\0';
}

/* `source` is the whole text, or else the file under sysfs that the text must name. */
static void expect(struct machine machine, double ms, const char *source)
{
    char root[] = "sysfs-XXXXXX", wanted[256];
    assert_non_null(mkdtemp(root));
    for (const char *const *file = machine.files; *file; file += 2)
        write_file(root, file[0], file[1]);
    fragma_device_info info = {.kind = FRAGMA_DEVICE_GPU};
    watchdog_discover(
        &(struct watchdog_query){root, machine.node, machine.vendor, machine.renderer}, &info);
    for (const char *const *file = machine.files; *file; file += 2)
        remove_file(root, file[0]);
    (void)remove(root);

    (void)snprintf(wanted, sizeof wanted, "system: %s/%s", root, source);
    assert_string_equal(info.watchdog_source, strchr(source, '/') ? wanted : source);
    assert_near(info.watchdog_ms, ms, 0);
}

static void expect_card(const char *const files[11], double ms, const char *source)
{
    struct machine machine = {"/dev/dri/card0", "Mesa", "Some GPU", {0}};
    memcpy(machine.files, files, sizeof machine.files);
    expect(machine, ms, source);
}

#define EXPECT_CARD(ms, source, ...) expect_card((const char *[11]){__VA_ARGS__}, ms, source)

static void amdgpu_reads_the_graphics_queue(void **state)
{
    (void)state;
    EXPECT_CARD(5000, LOCKUP, DRIVER(CARD0, "amdgpu"), LOCKUP, "5000\n");
    EXPECT_CARD(3000, LOCKUP, DRIVER(CARD0, "amdgpu"), LOCKUP, "3000,60000,100,100\n");
    EXPECT_CARD(0, LOCKUP, DRIVER(CARD0, "amdgpu"), LOCKUP, "-1\n");
    EXPECT_CARD(2000, "default: amdgpu", DRIVER(CARD0, "amdgpu"), LOCKUP, "0,100\n");
    EXPECT_CARD(2000, "default: amdgpu", DRIVER(CARD0, "amdgpu"), LOCKUP, "\n");
    EXPECT_CARD(2000, "default: amdgpu", DRIVER(CARD0, "amdgpu"));
}

static void i915_takes_the_shorter_timer_that_is_on(void **state)
{
    (void)state;
    EXPECT_CARD(640, CARD0 PREEMPT, DRIVER(CARD0, "i915"), CARD0 PREEMPT, "640\n", CARD0 HEARTBEAT,
                "2500\n");
    EXPECT_CARD(2500, CARD0 HEARTBEAT, DRIVER(CARD0, "i915"), CARD0 PREEMPT, "7500\n",
                CARD0 HEARTBEAT, "2500\n");
    EXPECT_CARD(2500, CARD0 HEARTBEAT, DRIVER(CARD0, "i915"), CARD0 PREEMPT, "0\n", CARD0 HEARTBEAT,
                "2500\n");
    EXPECT_CARD(0, CARD0 PREEMPT, DRIVER(CARD0, "i915"), CARD0 PREEMPT, "0\n", CARD0 HEARTBEAT,
                "0\n");
    EXPECT_CARD(640, "default: i915", DRIVER(CARD0, "i915"));
}

static void xe_counts_in_microseconds(void **state)
{
    (void)state;
    EXPECT_CARD(640.5, CARD0 XE_PREEMPT, DRIVER(CARD0, "xe"), CARD0 XE_PREEMPT, "640500\n",
                CARD0 XE_JOB, "5000\n");
    EXPECT_CARD(5000, CARD0 XE_JOB, DRIVER(CARD0, "xe"), CARD0 XE_PREEMPT, "10000000\n",
                CARD0 XE_JOB, "5000\n");
    EXPECT_CARD(640, "default: xe", DRIVER(CARD0, "xe"));
}

static void other_drivers_have_constants(void **state)
{
    (void)state;
    EXPECT_CARD(4000, "default: nvidia", DRIVER(CARD0, "nvidia"));
    EXPECT_CARD(10000, "default: nouveau", DRIVER(CARD0, "nouveau"));
    EXPECT_CARD(500, "default: panfrost", DRIVER(CARD0, "panfrost"));
    EXPECT_CARD(500, "default: v3d", DRIVER(CARD0, "v3d"));
    EXPECT_CARD(500, "default: msm", DRIVER(CARD0, "msm_dpu"));
    EXPECT_CARD(0, "none", DRIVER(CARD0, "virtio-pci"));
}

static void the_node_picks_among_cards(void **state)
{
    (void)state;
    struct machine machine = {"/dev/dri/card1",
                              "Intel",
                              "Mesa Intel(R) Graphics",
                              {DRIVER(CARD0, "i915"), CARD0 PREEMPT, "300\n", DRIVER(CARD1, "xe"),
                               CARD1 XE_JOB, "900\n"}};
    expect(machine, 900, CARD1 XE_JOB);
    machine.node = NULL;
    expect(machine, 300, CARD0 PREEMPT);
    machine.vendor = machine.renderer = "NVIDIA Corporation";
    expect(machine, 4000, "default: nvidia");
}

static void names_stand_in_for_sysfs(void **state)
{
    (void)state;
    expect((struct machine){NULL, "AMD", "AMD Radeon RX 6600", {LOCKUP, "700"}}, 700, LOCKUP);
    expect((struct machine){NULL, "Intel", "Mesa Intel(R) UHD", {0}}, 640, "default: i915");
    expect((struct machine){NULL, "Mesa", "NV137", {0}}, 10000, "default: nouveau");
    expect((struct machine){NULL, "Mesa", "zink (NVIDIA T4 (NVK))", {0}}, 10000,
           "default: nouveau");
    expect((struct machine){NULL, "Microsoft", "D3D12 (NVIDIA T4)", {0}}, 2000, "default: d3d12");
    expect((struct machine){NULL, "Mesa", "Mali-G52 (Panfrost)", {0}}, 500, "default: panfrost");
    expect((struct machine){NULL, "freedreno", "FD630", {0}}, 500, "default: msm");
    expect((struct machine){"/dev/dri/card0", "Broadcom", "V3D 4.2", {DRIVER(CARD0, "vc4-drm")}},
           500, "default: v3d");
    expect((struct machine){0}, 0, "none");
}

static void software_has_no_watchdog(void **state)
{
    (void)state;
    fragma_device_info info = {.kind = FRAGMA_DEVICE_SOFTWARE, .watchdog_ms = 1};
    watchdog_discover(&(struct watchdog_query){"/sys", NULL, "Intel", "SWR"}, &info);
    assert_near(info.watchdog_ms, 0, 0);
    assert_string_equal(info.watchdog_source, "none");
}

static int64_t tdr_level, tdr_delay; /* Negative where absent. */

static bool fake_registry(const char *key, const char *name, uint32_t *value)
{
    assert_string_equal(key, "System\\CurrentControlSet\\Control\\GraphicsDrivers");
    const int64_t stored = strcmp(name, "TdrLevel") == 0 ? tdr_level : tdr_delay;
    *value = (uint32_t)stored;
    return stored >= 0;
}

static void expect_registry(int64_t level, int64_t delay, double ms, const char *words)
{
    tdr_level = level;
    tdr_delay = delay;
    fragma_device_info info = {0};
    watchdog_from_registry(fake_registry, &info);
    assert_near(info.watchdog_ms, ms, 0);
    assert_non_null(strstr(info.watchdog_source, words));
}

static void windows_reads_the_registry(void **state)
{
    (void)state;
    expect_registry(-1, -1, 2000, "default: windows");
    expect_registry(3, 8, 8000, "GraphicsDrivers\\TdrDelay");
    expect_registry(0, 8, 0, "GraphicsDrivers\\TdrLevel");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amdgpu_reads_the_graphics_queue),
        cmocka_unit_test(i915_takes_the_shorter_timer_that_is_on),
        cmocka_unit_test(xe_counts_in_microseconds),
        cmocka_unit_test(other_drivers_have_constants),
        cmocka_unit_test(the_node_picks_among_cards),
        cmocka_unit_test(names_stand_in_for_sysfs),
        cmocka_unit_test(software_has_no_watchdog),
        cmocka_unit_test(windows_reads_the_registry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
