# Writes the text FILES under ROOT into OUTPUT as raw string literals.
set(source "#include \"core/base/resources.h\"\nusing namespace std::string_view_literals;\n")
string(APPEND source "std::span<const warpslot::Resource> warpslot::allResources() {\nstatic constexpr Resource files[] = {\n")
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} text)
  string(APPEND source "{\"${name}\"sv, R\"~warpslot~(${text})~warpslot~\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}};\nreturn files;\n}\n")
