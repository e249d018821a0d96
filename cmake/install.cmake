# `cmake --install`. The component `program` is what runs; `manual` is the man page, completions and notices.
install(TARGETS shapelint RUNTIME DESTINATION bin COMPONENT program)

# Debian has no static cJSON, so the shared one travels with the program.
if(CJSON_LIBRARY MATCHES "\\.so$")
  file(REAL_PATH "${CJSON_LIBRARY}" shared_cjson)
  install(FILES "${shared_cjson}" DESTINATION lib/shapelint RENAME libcjson.so.1 COMPONENT program)
  set_target_properties(shapelint PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/shapelint")
endif()

install(FILES LICENSE THIRD-PARTY-NOTICES.md DESTINATION share/doc/shapelint COMPONENT manual)
