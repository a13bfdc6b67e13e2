# The same objects serve the tests and the fuzzers.
set(unchecked ${CMAKE_CURRENT_LIST_DIR}/unchecked.txt)
add_compile_definitions(_GLIBCXX_ASSERTIONS TIEZIP_SANITIZED)
add_compile_options(-fsanitize=${TIEZIP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1)
add_link_options(-fsanitize=${TIEZIP_SANITIZE})
if(TIEZIP_FUZZ)
  add_compile_options(-fsanitize-ignorelist=${unchecked}
    -fsanitize-coverage=inline-8bit-counters,pc-table -fsanitize-coverage-ignorelist=${unchecked})
endif()
