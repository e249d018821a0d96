# `cmake --install`. The component `program` is what runs; `manual` is the man page, completions, schema and notices.
install(TARGETS shapelint RUNTIME DESTINATION bin COMPONENT program)

# Debian has no static cJSON, so the shared one travels with the program.
if(CJSON_LIBRARY MATCHES "\\.so$")
  file(REAL_PATH "${CJSON_LIBRARY}" shared_cjson)
  install(FILES "${shared_cjson}" DESTINATION lib/shapelint RENAME libcjson.so.1 COMPONENT program)
  set_target_properties(shapelint PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/shapelint")
endif()

install(FILES LICENSE THIRD-PARTY-NOTICES.md DESTINATION share/doc/shapelint COMPONENT manual)
install(FILES shapelint.schema.json DESTINATION share/shapelint COMPONENT manual)

# Installs what the program prints for ARGN. It has to run here, so a cross-build takes these from a native one.
function(install_output file)
  get_filename_component(folder "${file}" DIRECTORY)
  list(JOIN ARGN " " arguments)
  install(CODE "
    file(MAKE_DIRECTORY \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${folder}\")
    execute_process(COMMAND \"$<TARGET_FILE:shapelint>\" ${arguments} COMMAND_ERROR_IS_FATAL ANY
                    OUTPUT_FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${file}\")
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES \"\${CMAKE_INSTALL_PREFIX}/${file}\")"
    COMPONENT manual)
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  install_output(share/man/man1/shapelint.1 man)
  install_output(share/bash-completion/completions/shapelint completions bash)
  install_output(share/zsh/site-functions/_shapelint completions zsh)
  install_output(share/fish/vendor_completions.d/shapelint.fish completions fish)
endif()
