cmake_minimum_required(VERSION 3.25)
project(Shop CXX)

find_package(Serin REQUIRED)
add_executable(shop shop.cc)
target_link_libraries(shop PRIVATE Serin::client)
