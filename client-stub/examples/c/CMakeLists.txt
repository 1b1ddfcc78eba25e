cmake_minimum_required(VERSION 3.16)
project(walk LANGUAGES C)

find_package(tallyho REQUIRED)
add_executable(walk walk.c)
target_link_libraries(walk PRIVATE tallyho::tallyho)
