<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="fragma" tests="20" failures="0" errors="0" time="0.621">
  <testsuite name="passing/formats.test.run" skipped="0" tests="16" failures="0" errors="0" time="0.600">
    <testcase name="../expected/grey.png" classname="passing/formats.test.run" file="passing/formats.test.run" line="2" assertions="3" time="0.149"/>
    <testcase name="../expected/deep.png" classname="passing/formats.test.run" file="passing/formats.test.run" line="3" assertions="2" time="0.040"/>
    <testcase name="../expected/rgba.png" classname="passing/formats.test.run" file="passing/formats.test.run" line="4" assertions="1" time="0.040"/>
    <testcase name="../expected/rgb.png" classname="passing/formats.test.run" file="passing/formats.test.run" line="5" assertions="2" time="0.052"/>
    <testcase name="../expected/rgb.jpg" classname="passing/formats.test.run" file="passing/formats.test.run" line="6" assertions="1" time="0.014"/>
    <testcase name="../expected/rgb.exr" classname="passing/formats.test.run" file="passing/formats.test.run" line="7" assertions="2" time="0.022"/>
    <testcase name="../expected/bytes.npy" classname="passing/formats.test.run" file="passing/formats.test.run" line="8" assertions="1" time="0.016"/>
    <testcase name="../expected/half.exr" classname="passing/formats.test.run" file="passing/formats.test.run" line="9" assertions="2" time="0.028"/>
    <testcase name="three tables" classname="passing/formats.test.run" file="passing/formats.test.run" line="10" assertions="3" time="0.028"/>
    <testcase name="../expected/grey-alpha.png" classname="passing/formats.test.run" file="passing/formats.test.run" line="12" assertions="1" time="0.047"/>
    <testcase name="../expected/wide.npy" classname="passing/formats.test.run" file="passing/formats.test.run" line="13" assertions="2" time="0.037"/>
    <testcase name="../expected/comma.csv" classname="passing/formats.test.run" file="passing/formats.test.run" line="14" assertions="1" time="0.020"/>
    <testcase name="../expected/end.npy" classname="passing/formats.test.run" file="passing/formats.test.run" line="15" assertions="2" time="0.024"/>
    <testcase name="../expected/clip.y4m" classname="passing/formats.test.run" file="passing/formats.test.run" line="19" assertions="1" time="0.053"/>
    <testcase name="../expected/frames.y4m" classname="passing/formats.test.run" file="passing/formats.test.run" line="20" assertions="1" time="0.013"/>
    <testcase name="../expected/toy-{frame}.png" classname="passing/formats.test.run" file="passing/formats.test.run" line="21" assertions="2" time="0.016"/>
  </testsuite>
  <testsuite name="passing/prelude.test.glsl" skipped="0" tests="3" failures="0" errors="0" time="0.010">
    <testcase name="test_inputs" classname="passing/prelude.test.glsl" file="passing/prelude.test.glsl" line="10" assertions="120" time="0.010"/>
    <testcase name="test_helpers" classname="passing/prelude.test.glsl" file="passing/prelude.test.glsl" line="20" assertions="144" time="0.000"/>
    <testcase name="test_discard" classname="passing/prelude.test.glsl" file="passing/prelude.test.glsl" line="33" assertions="24" time="0.000"/>
  </testsuite>
  <testsuite name="passing/whole.test.glsl" skipped="0" tests="1" failures="0" errors="0" time="0.011">
    <testcase name="test_main" classname="passing/whole.test.glsl" file="passing/whole.test.glsl" line="4" assertions="1" time="0.011"/>
  </testsuite>
</testsuites>
