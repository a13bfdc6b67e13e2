add_library(tiezip_fuzz_support OBJECT harness.cpp json_mutation.cpp)
target_link_libraries(tiezip_fuzz_support PUBLIC tiezip_test_support)

set(seeds ${PROJECT_BINARY_DIR}/fuzz/seeds)
add_test(NAME fuzz_seeds COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/seeds.py $<TARGET_FILE:tiezip> ${seeds})
set_tests_properties(fuzz_seeds PROPERTIES FIXTURES_SETUP seeds)

foreach(parser pwl fp loop data certificate schedule)
  add_executable(fuzz_${parser} ${parser}.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE tiezip_fuzz_support)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz_${parser} COMMAND fuzz_${parser} -runs=0 ${seeds}/${parser}
    -dict=${CMAKE_CURRENT_SOURCE_DIR}/dictionaries/${parser}.dict)
  set_tests_properties(fuzz_${parser} PROPERTIES FIXTURES_REQUIRED seeds)
endforeach()
