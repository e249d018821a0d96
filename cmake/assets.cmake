# embed_text(LIBRARY NAME FILE): the library gets the file's text as `const char NAME[]`.
function(embed_text library name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${file}")
  file(READ "${PROJECT_SOURCE_DIR}/${file}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  set(source "${PROJECT_BINARY_DIR}/generated/${name}.c")
  file(CONFIGURE OUTPUT "${source}" CONTENT "// Generated from @file@.\nconst char @name@[] = \"@escaped@\";\n" @ONLY)
  target_sources(${library} PRIVATE "${source}")
endfunction()

embed_text(explain html_style analyzer/explain/html/style.css)
embed_text(observe verify_preload analyzer/observe/log/preload.cjs)
