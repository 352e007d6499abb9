# Writes OUTPUT, a source file that defines assets() of assets.h with the contents of FILES.
set(rows "")
foreach(path IN LISTS FILES)
  file(READ ${path} digits HEX)
  file(SIZE ${path} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  string(APPEND rows "      {\"${path}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"http/assets.h\"

std::span<const rankd::http::Asset> rankd::http::assets() {
  static constexpr Asset kAssets[] = {
${rows}  };
  return kAssets;
}
")
