find_package(doctest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp helpers/*.cpp)
add_executable(pond_tests ${sources})
target_link_libraries(pond_tests PRIVATE pond_workflow doctest::doctest PkgConfig::httplib SQLiteCpp SQLite::SQLite3 yaml-cpp
                                         nlohmann_json::nlohmann_json LibArchive::LibArchive)
target_compile_options(pond_tests PRIVATE -O0)
target_compile_definitions(pond_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(helpers/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
pond_precompile(pond_tests <doctest/doctest.h>)
add_dependencies(pond_tests pond)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/test-files SYMBOLIC)

# One CTest test for each file, so that they run side by side. The slow ones compile and judge real programs.
foreach(source ${sources})
  if(source MATCHES "/tests/([^/]+/[^/]+)_test\\.cpp$")
    set(name ${CMAKE_MATCH_1})
    set(label quick)
    if(name MATCHES "^(e2e|solutions)/")
      set(label slow)
    endif()
    add_test(NAME ${name} COMMAND pond_tests --source-file=*tests/${name}_test.cpp)
    set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 900 SKIP_REGULAR_EXPRESSION "test cases: +0 \\|")
  endif()
endforeach()
# The longest test starts first. Those that compile the same variants follow it, and find them in the cache.
set_tests_properties(solutions/variants PROPERTIES COST 100)
set_tests_properties(solutions/files solutions/mmmf4k e2e/asm_lint PROPERTIES COST 50 DEPENDS solutions/variants)
