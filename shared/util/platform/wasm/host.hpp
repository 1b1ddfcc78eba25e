// What the WebAssembly build imports from the page that runs it. docs/client.md has the contract.
#pragma once

#include <cstddef>

#define TALLYHO_IMPORT(name) __attribute__((import_module("tallyho"), import_name(#name))) name

extern "C" {
int TALLYHO_IMPORT(socket_open)(const char* url, std::size_t url_length);
int TALLYHO_IMPORT(socket_state)(int socket);
int TALLYHO_IMPORT(socket_receive)(int socket, void* buffer, std::size_t capacity);
void TALLYHO_IMPORT(socket_send)(int socket, const void* bytes, std::size_t length);
std::size_t TALLYHO_IMPORT(socket_buffered)(int socket);
void TALLYHO_IMPORT(socket_close)(int socket, int code);

int TALLYHO_IMPORT(file_read)(const char* name, std::size_t name_length, void* buffer,
                              std::size_t capacity);
int TALLYHO_IMPORT(file_create)(const char* name, std::size_t name_length, const void* bytes,
                                std::size_t length);
}

#undef TALLYHO_IMPORT
