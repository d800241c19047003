<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="fragma" tests="1" failures="1" errors="0" time="0.033">
  <testsuite name="failing/wrong.test.glsl" skipped="0" tests="1" failures="1" errors="0" time="0.033">
    <testcase name="test_gain" classname="failing/wrong.test.glsl" file="failing/wrong.test.glsl" line="2" assertions="1" time="0.033">
      <failure message="failing/wrong.test.glsl:2: got 2, wanted 3" type="expectation">failing/wrong.test.glsl:2: got 2, wanted 3
    fg_expect(gain(1.0), 3.0)</failure>
    </testcase>
  </testsuite>
</testsuites>
