# Writes every file under FOLDER into the C source OUTPUT, as src/glsl/embedded.h declares.
file(GLOB_RECURSE names RELATIVE "${FOLDER}" "${FOLDER}/*.glsl")
list(SORT names)
set(arrays "")
set(table "")
foreach(name IN LISTS names)
  string(MAKE_C_IDENTIFIER "text_${name}" symbol)
  file(READ "${FOLDER}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${symbol}[] = {${bytes}0};\n")
  string(APPEND table "    {\"${name}\", ${symbol}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"glsl/embedded.h\"\n${arrays}"
  "const struct embedded_shader embedded_shaders[] = {\n${table}    {0, 0}};\n")
