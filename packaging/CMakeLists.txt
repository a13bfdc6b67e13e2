include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The programs, and what they look for from their own folder, whatever LIBDIR and DATADIR are.
cmake_path(SET home NORMALIZE "${CMAKE_INSTALL_BINDIR}/../")
if(home STREQUAL ".")
  set(home "")
endif()
install(TARGETS tiezip EXPORT tiezipProgram)
install(DIRECTORY ../library DESTINATION ${home}share/tiezip)
if(TARGET tiezip_mpi)
  install(TARGETS tiezip_mpi DESTINATION ${home}lib/tiezip)
endif()
set(data ${CMAKE_INSTALL_DATADIR})
if(TARGET tiezip-gui)
  install(TARGETS tiezip-gui)
  install(FILES tiezip.desktop DESTINATION ${data}/applications)
  install(FILES tiezip.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
  install(FILES tiezip.xml DESTINATION ${data}/mime/packages)
endif()

# Help.
install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC PATTERN build EXCLUDE)
install(FILES completion/tiezip.bash DESTINATION ${data}/bash-completion/completions RENAME tiezip)
install(FILES completion/tiezip.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh looks in the first under /usr, and any zsh in the second under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES completion/tiezip.zsh DESTINATION ${data}/zsh/${folder} RENAME _tiezip)
endforeach()
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT tiezip.1 COMMAND tiezip man-page tiezip.1 DEPENDS tiezip VERBATIM)
  add_custom_target(tiezip_man_page ALL DEPENDS tiezip.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tiezip.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# The libraries, and the package for find_package().
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/tiezip)
set(dependencies "")
foreach(layer rewriter prover exec workspace)
  install(TARGETS tiezip_${layer} EXPORT tiezipLibraries INCLUDES DESTINATION ${headers})
  # Not the parts that only generated code and the MPI module include.
  install(DIRECTORY ../${layer} DESTINATION ${headers} FILES_MATCHING PATTERN *.hpp
          REGEX "/(exec/mpi/module|exec/native/runtime|coq/library)$" EXCLUDE)
  get_target_property(linked tiezip_${layer} LINK_LIBRARIES)
  list(APPEND dependencies ${linked})
endforeach()
list(FILTER dependencies INCLUDE REGEX "::")
list(FILTER dependencies EXCLUDE REGEX "^(tiezip)?::")
list(REMOVE_DUPLICATES dependencies)
set(development_packages "pkg-config, libboost-dev, libboost-filesystem-dev, libfmt-dev, nlohmann-json3-dev, \
libz3-dev, libgmp-dev, libutf8proc-dev, libxxhash-dev")

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/tiezip)
configure_file(tiezipConfig.cmake.in tiezipConfig.cmake @ONLY)
write_basic_package_version_file(tiezipConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tiezipProgram NAMESPACE tiezip:: DESTINATION ${package})
install(EXPORT tiezipLibraries NAMESPACE tiezip:: DESTINATION ${package})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tiezipConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/tiezipConfigVersion.cmake
              ../cmake/Dependencies.cmake ../cmake/Interface.cmake ../cmake/Kernel.cmake
        DESTINATION ${package})

if(PROJECT_IS_TOP_LEVEL)
  include(Packages.cmake)
endif()
