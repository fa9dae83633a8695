cmake_minimum_required(VERSION 3.22)
project(pond VERSION 0.3.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE -O2)

# Most of the time for a file goes to the headers that it shares with its neighbours. So names in anonymous
# namespaces are unique within a folder.
option(CMAKE_UNITY_BUILD "Compile several files at a time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20 CACHE STRING "Files in one compilation")

option(POND_WERROR "Treat warnings as errors" OFF)
option(POND_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(POND_PRECOMPILE "Precompile the standard headers, which pays without unity" OFF)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${POND_WERROR}>:-Werror>
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
# gcc 12 reports overlaps and unset values inside std::string and std::optional that cannot happen.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
# For clang: gcc 12's std::stable_sort calls a function that it deprecates.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(POND_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O0 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
find_library(ZYDIS_LIBRARY Zydis REQUIRED)

function(pond_precompile target)
  if(POND_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <memory> <set>
                              <string> <vector> <fmt/format.h> ${ARGN})
  endif()
endfunction()

# One target for each folder. Its third-party libraries are private to it.
function(pond_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/judge_sim/harness/|/generator/boost/passes/")
  add_library(pond_${folder} STATIC ${sources})
  target_include_directories(pond_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(pond_${folder} PUBLIC ${_USES} PRIVATE ${_PRIVATE})
  pond_precompile(pond_${folder})
endfunction()

pond_library(support USES fmt::fmt PRIVATE spdlog::spdlog OpenSSL::Crypto nlohmann_json::nlohmann_json)
pond_library(model USES pond_support)
pond_library(formats USES pond_model PRIVATE tomlplusplus::tomlplusplus yaml-cpp LibXml2::LibXml2 LibArchive::LibArchive)
pond_library(generator USES pond_model)
pond_library(judge_sim USES pond_model PRIVATE PkgConfig::seccomp Threads::Threads ${ZYDIS_LIBRARY})
pond_library(lineage USES pond_model PRIVATE SQLiteCpp SQLite::SQLite3)
pond_library(remote USES pond_model PRIVATE CURL::libcurl PkgConfig::httplib LibXml2::LibXml2 OpenSSL::Crypto)
pond_library(tune USES pond_model)
pond_library(inspect USES pond_judge_sim)
pond_library(workspace USES pond_formats pond_generator pond_inspect pond_lineage)
pond_library(history USES pond_workspace pond_remote)
pond_library(runner USES pond_workspace PRIVATE Threads::Threads)
pond_library(workflow USES pond_history pond_runner pond_tune PRIVATE Threads::Threads)

# The store's SQL is compiled in, as string literals.
foreach(script schema upgrade_to_2 upgrade_to_3)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lineage/${script}.sql)
  file(READ lineage/${script}.sql sql)
  file(CONFIGURE OUTPUT sql/${script}.inc CONTENT "R\"sql(@sql@)sql\"" @ONLY)
endforeach()
target_include_directories(pond_lineage PRIVATE ${PROJECT_BINARY_DIR}/sql)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(pond ${cli_sources})
target_link_libraries(pond PRIVATE pond_workflow CLI11::CLI11)
pond_precompile(pond)

# Nothing in these is hot, and they build in half the time.
if(NOT POND_SANITIZE)
  foreach(target pond pond_workflow pond_history pond_runner pond_workspace pond_formats pond_lineage pond_remote)
    target_compile_options(${target} PRIVATE -Og)
  endforeach()
endif()
# dtl 1.20 has a member that neither gcc 15 nor clang 19 compiles, and that nothing uses.
set(unused_templates_unchecked -Wno-template-body)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(unused_templates_unchecked -fdelayed-template-parsing -Wno-delayed-template-parsing-in-cxx20)
endif()
set_source_files_properties(generator/diff/align.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS "${unused_templates_unchecked}")
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_DEFINITIONS POND_VERSION="${PROJECT_VERSION}")

add_executable(search_replay EXCLUDE_FROM_ALL bench/search/replay.cpp)
target_link_libraries(search_replay PRIVATE pond_tune)

# pond finds its data beside the binary, so it holds no path into the checkout.
set(data_folders solutions profiles templates judge_sim/harness generator/boost/passes)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/pond)
foreach(folder ${data_folders})
  get_filename_component(name ${folder} NAME)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/pond/${name} SYMBOLIC)
endforeach()

install(TARGETS pond DESTINATION bin)
install(CODE "execute_process(COMMAND \"$<TARGET_FILE:pond>\" --man OUTPUT_FILE \"${PROJECT_BINARY_DIR}/pond.1\"
                              COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/pond.1 DESTINATION share/man/man1)
install(DIRECTORY ${data_folders} DESTINATION share/pond PATTERN .* EXCLUDE)
install(PROGRAMS scripts/install-judge-compiler DESTINATION share/pond/scripts)
install(FILES completion/pond.bash DESTINATION share/bash-completion/completions RENAME pond)
install(FILES completion/_pond DESTINATION share/zsh/vendor-completions)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/pond)
install(DIRECTORY docs DESTINATION share/doc/pond)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pond maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Workbench for speed contests on online judges")
set(CPACK_PACKAGE_DESCRIPTION "Generates, judges, compares and records C++ submissions.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# pond compiles solutions, and the references of the matrix products link OpenBLAS.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, binutils, libopenblas-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, llvm, valgrind")
include(CPack)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
