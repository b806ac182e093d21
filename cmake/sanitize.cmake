# Any report ends the program. libstdc++'s assertions catch an index that is past a vector's size but within its memory.
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=address,undefined)

# Gives the fuzzer sight of these modules' branches and, with COMPARISONS, of the values that they compare.
function(detport_follow)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "" "" "BRANCHES;COMPARISONS")
  foreach(module IN LISTS ARG_BRANCHES ARG_COMPARISONS)
    target_compile_options(detport_${module} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  foreach(module IN LISTS ARG_BRANCHES)
    target_compile_options(detport_${module} PRIVATE -fno-sanitize-coverage=trace-cmp,stack-depth)
  endforeach()
endfunction()
