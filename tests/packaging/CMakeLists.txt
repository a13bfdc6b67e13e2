# Each test uses the finished build from a scratch folder outside the checkout.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script ${scripts})
  string(REGEX REPLACE ".*/(.*)_test.py" "packaging_\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES LABELS packaging TIMEOUT 600 ENVIRONMENT "TIEZIP_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
