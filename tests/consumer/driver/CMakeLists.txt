cmake_minimum_required(VERSION 3.16)
project(Driver C CXX)

find_package(LLVM REQUIRED CONFIG)
find_package(IGC REQUIRED CONFIG)

add_executable(driver Driver.cpp)
target_link_libraries(driver PRIVATE IGC::igc LLVM)
