/* Memory limits of control groups, and GPUs that EGL does not offer, on made-up file systems. */
#include "support/scratch.h"

#include "os/posix/cgroup.h"
#include "platform/gpus.h"

#include <fragma/io.h>

#include <stdlib.h>
#include <string.h>

#define V2_MOUNT "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1_MOUNT(top, name, options)                                                               \
    "40 36 0:36 " top " /sys/fs/cgroup/" name " rw - cgroup cgroup " options "\n"
#define V1_UNLIMITED "9223372036854771712\n"

/* A sink creates the folders. */
static void put(const char *path, const char *text)
{
    fragma_sink *sink;
    assert_ok(fragma_sink_open(path, NULL, &sink));
    assert_ok(fragma_sink_write(sink, text, strlen(text)));
    assert_ok(fragma_sink_commit(sink));
    fragma_sink_destroy(sink);
}

static void join(const char *groups, const char *mounts)
{
    put("proc/self/cgroup", groups);
    put("proc/self/mountinfo", mounts);
}

static void without_groups_there_is_no_limit(void **state)
{
    (void)state;
    assert_int_equal(cgroup_memory_limit("."), UINT64_MAX);
    join("\nnonsense\n0:\n0::/\n", "nonsense - \n - cgroup2 a b\n" V2_MOUNT);
    put("sys/fs/cgroup/memory.max", "max\n");
    put("sys/fs/cgroup/memory.high", "");
    assert_int_equal(cgroup_memory_limit("."), UINT64_MAX);
}

static void version_2_in_a_container(void **state)
{
    (void)state;
    join("0::/\n", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" V2_MOUNT);
    put("sys/fs/cgroup/memory.max", "8589934592\n");
    put("sys/fs/memory.max", "1\n");
    assert_int_equal(cgroup_memory_limit("."), UINT64_C(8) << 30);
}

static void version_2_takes_the_lowest_on_the_way_up(void **state)
{
    (void)state;
    join("0::/a/b:c/d\n", V2_MOUNT);
    put("sys/fs/cgroup/other/memory.max", "1\n");
    put("sys/fs/cgroup/a/b:c/d/memory.max", "max\n");
    put("sys/fs/cgroup/a/b:c/memory.max", "3000\n");
    assert_int_equal(cgroup_memory_limit("."), 3000);
    put("sys/fs/cgroup/a/memory.max", "2000\n");
    assert_int_equal(cgroup_memory_limit("."), 2000);
    put("sys/fs/cgroup/a/b:c/d/memory.high", "1000\n");
    assert_int_equal(cgroup_memory_limit("."), 1000);
}

static void version_1_beside_version_2(void **state)
{
    (void)state;
    join("5:cpu:/elsewhere\n4:hugetlb,memory:/a/b\n0::/\n",
         V1_MOUNT("/", "cpu", "rw,cpu") V1_MOUNT(
             "/", "memory",
             "rw,hugetlb,memory") "46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n");
    put("sys/fs/cgroup/cpu/a/memory.limit_in_bytes", "1\n");
    put("sys/fs/cgroup/memory/elsewhere/memory.limit_in_bytes", "1\n");
    put("sys/fs/cgroup/memory/a/b/memory.limit_in_bytes", V1_UNLIMITED);
    put("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "2000\n");
    assert_int_equal(cgroup_memory_limit("."), 2000);
}

static void version_1_where_the_mount_starts_at_the_container(void **state)
{
    (void)state;
    join("4:memory:/docker/a\\x2db/job\n", V1_MOUNT("/docker/a", "other", "rw,memory") V1_MOUNT(
                                               "/docker/a\\134x2db", "my\\040memory", "rw,memory"));
    put("sys/fs/cgroup/other/memory.limit_in_bytes", "1\n");
    put("sys/fs/cgroup/my memory/memory.limit_in_bytes", "3000\n");
    assert_int_equal(cgroup_memory_limit("."), 3000);
    put("sys/fs/cgroup/my memory/job/memory.limit_in_bytes", "2000\n");
    assert_int_equal(cgroup_memory_limit("."), 2000);
    put("sys/fs/cgroup/my memory/memory.stat",
        "rss 1\nhierarchical_memory_limit 1000\nhierarchical_memsw_limit 2\n");
    assert_int_equal(cgroup_memory_limit("."), 1000);
}

static void a_gpu_without_a_driver_is_named(void **state)
{
    (void)state;
    char reason[256];
    assert_int_equal(unsetenv("LIBGL_ALWAYS_SOFTWARE"), 0);
    put("dev/dri/card0", ""); /* A display alone, as servers and virtual machines have. */
    assert_false(gpus_explain_unused("dev", reason, sizeof reason));
    put("dev/dri/renderD130", "");
    assert_true(gpus_explain_unused("dev", reason, sizeof reason));
    assert_non_null(strstr(reason, "no driver for dev/dri/renderD130"));
    put("dev/nvidia3", "");
    assert_true(gpus_explain_unused("dev", reason, sizeof reason));
    assert_non_null(strstr(reason, "dev/nvidia3: install NVIDIA's"));
    assert_int_equal(setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1), 0);
    assert_false(gpus_explain_unused("dev", reason, sizeof reason));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(without_groups_there_is_no_limit),
        scratch_test(version_2_in_a_container),
        scratch_test(version_2_takes_the_lowest_on_the_way_up),
        scratch_test(version_1_beside_version_2),
        scratch_test(version_1_where_the_mount_starts_at_the_container),
        scratch_test(a_gpu_without_a_driver_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
