# Adjusts the flags that tiezip inherits from a parent project. The parent's own stay as they are.

# Under these, the evaluator and the engines would give wrong numbers.
function(tiezip_drop_fast_math variable)
  string(JOIN | unsafe fast-math unsafe-math-optimizations finite-math-only associative-math reciprocal-math
         no-signed-zeros cx-limited-range)
  string(REGEX REPLACE "-f(${unsafe})" "" flags "${${variable}}")
  string(REPLACE -Ofast -O3 flags "${flags}")
  set(${variable} "${flags}" PARENT_SCOPE)
endfunction()

tiezip_drop_fast_math(CMAKE_CXX_FLAGS)
foreach(configuration ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  string(TOUPPER ${configuration} configuration)
  tiezip_drop_fast_math(CMAKE_CXX_FLAGS_${configuration})
endforeach()
foreach(kind COMPILE_OPTIONS LINK_OPTIONS)
  get_directory_property(options ${kind})
  tiezip_drop_fast_math(options)
  set_property(DIRECTORY PROPERTY ${kind} ${options})
endforeach()

# With no build type the prover would be unoptimised, and its proofs would run out of time.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  string(PREPEND CMAKE_CXX_FLAGS "-O2 ")
endif()

# Each source has private names of its own, which would clash in a unity build.
set(CMAKE_UNITY_BUILD OFF)
