set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "/\\.cache/" "^${PROJECT_SOURCE_DIR}/build(-[^/]*)?/" "^${PROJECT_BINARY_DIR}/")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME tiezip-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_VENDOR tiezip)
set(CPACK_PACKAGE_CONTACT tiezip CACHE STRING "The Maintainer of the Debian package, as Name <address>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "theorem-checked workbench for powerlists")
set(CPACK_PACKAGE_DESCRIPTION [[
tiezip takes a parallel algorithm written as a recursion on powerlists, and
splits it into factors that it checks with Z3. It proves theorems for every
size or gives a counterexample, and runs the function on an n-cube or as
generated vector code.

This package also holds a library of specs, the manual, the C++ libraries,
and a CMake function that turns a spec into a linked kernel.]])
set(CPACK_STRIP_FILES ON)
# Whatever the umask is.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The native engine compiles its code at run time.
set(depends "g++ (>= 4:12) | clang (>= 1:14)")
set(recommends "man-db")
if(TARGET tiezip-gui)
  string(APPEND depends ", qt6-qpa-plugins")
  string(APPEND recommends ", fonts-dejavu-core")
endif()
if(TARGET tiezip_mpi)
  string(APPEND recommends ", openmpi-bin")
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS ${depends})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ${recommends})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, ${development_packages}")

include(CPack)
