#include "../old.frag"
#pragma fragma test_input(picture, "../rgb.png")

void test_main()
{
    exposure = 2.0;
    uv = vec2(0.0);
    main();
    fg_expect_near(gl_FragColor.rgb, vec3(20, 40, 400) / 255.0, 1e-6);
}
