file(GLOB sources CONFIGURE_DEPENDS *.cpp peers/*.cpp)
add_executable(tiezip_bench ${sources})
find_package(CLI11 REQUIRED)
find_package(OpenMP COMPONENTS CXX)
target_link_libraries(tiezip_bench PRIVATE tiezip::workspace CLI11::CLI11 ${CMAKE_DL_LIBS}
                                           $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
target_compile_definitions(tiezip_bench PRIVATE TIEZIP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(peers/plain_loops.cpp peers/tbb.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")

# A peer's source is empty unless all of its libraries are found.
function(optional_peer name)
  foreach(library ${ARGN})
    find_library(PEER_${library} ${library})
    if(NOT PEER_${library})
      message(WARNING "${library} is not found, so the benchmarks leave out ${name}")
      return()
    endif()
    list(APPEND libraries ${PEER_${library}})
  endforeach()
  target_link_libraries(tiezip_bench PRIVATE ${libraries})
  target_compile_definitions(tiezip_bench PRIVATE TIEZIP_WITH_${name})
endfunction()

optional_peer(FFTW fftw3_omp fftw3f_omp fftw3 fftw3f)
optional_peer(NTL ntl)
optional_peer(TBB tbb)
optional_peer(HIGHWAY hwy_contrib hwy)

find_library(MKL_LIBRARY mkl_rt HINTS $ENV{MKLROOT}/lib)
find_path(MKL_INCLUDE mkl_dfti.h HINTS $ENV{MKLROOT}/include PATH_SUFFIXES mkl)
if(MKL_LIBRARY AND MKL_INCLUDE)
  set_source_files_properties(peers/mkl.cpp PROPERTIES COMPILE_OPTIONS "-idirafter;${MKL_INCLUDE}"
                                                       COMPILE_DEFINITIONS TIEZIP_MKL_LIBRARY="${MKL_LIBRARY}")
endif()
