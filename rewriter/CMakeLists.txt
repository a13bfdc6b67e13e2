tiezip_layer(rewriter)
tiezip_embed(tiezip_rewriter modules/prelude.pwl)
target_link_libraries(tiezip_rewriter
  PUBLIC Boost::headers fmt::fmt Threads::Threads
  PRIVATE PkgConfig::TIEZIP_GMP PkgConfig::TIEZIP_UTF8PROC PkgConfig::TIEZIP_XXHASH)
