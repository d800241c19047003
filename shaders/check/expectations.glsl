/* A shader test in which just one expectation fails. */
void test_one_failure()
{
    fg_expect(ivec2(6, 7) * 2, ivec2(12, 14));
    fg_expect(1 + 1, 3);
    fg_expect_near(sqrt(2.0), 1.41421, 1e-4);
}
