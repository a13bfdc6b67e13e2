# What the libraries link. The installed package includes this file too, with `tiezip_need` set to QUIET.
find_package(Threads ${tiezip_need})
find_package(Boost 1.74 CONFIG ${tiezip_need} COMPONENTS filesystem)
find_package(fmt ${tiezip_need})
find_package(nlohmann_json ${tiezip_need})

# The prefixes name variables in the cache, which other projects share.
find_package(PkgConfig ${tiezip_need})
pkg_check_modules(TIEZIP_Z3 ${tiezip_need} IMPORTED_TARGET z3)
pkg_check_modules(TIEZIP_GMP ${tiezip_need} IMPORTED_TARGET gmp)
pkg_check_modules(TIEZIP_UTF8PROC ${tiezip_need} IMPORTED_TARGET libutf8proc)
pkg_check_modules(TIEZIP_XXHASH ${tiezip_need} IMPORTED_TARGET libxxhash)
