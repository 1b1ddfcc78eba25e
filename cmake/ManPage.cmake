# Writes PROGRAM.1.gz from the --help of a program and of each of its commands.
cmake_path(GET program FILENAME name)
set(page ${name}.1)

function(read_help)
  execute_process(COMMAND ${program} ${ARGN} --help OUTPUT_VARIABLE text
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(help "${text}" PARENT_SCOPE)
endfunction()

function(write_command)
  read_help(${ARGN})
  string(REPLACE "\\" "\\e" text "${help}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REGEX REPLACE "\nUsage: ([^\n]*)" "\n.PP\n.B \\1" text "${text}")
  string(REGEX REPLACE "\n\n([A-Za-z]+:)" "\n.PP\n\\1" text "${text}")
  # An entry is its name, and after a gap or on the next line what it does.
  string(REGEX REPLACE "\n   +" "  " text "${text}")
  string(REGEX REPLACE "\n  (([^ \n]+ )*[^ \n]+)  +" "\n.TP\n.B \\1\n\\\\&" text "${text}")
  if(ARGN)
    list(JOIN ARGN " " title)
    file(APPEND ${page} ".SS ${title}\n")
  endif()
  file(APPEND ${page} "${text}\n")

  string(REGEX MATCH "\nSubcommands:.*" commands "${help}")
  string(REGEX MATCHALL "\n  [a-z-]+" commands "${commands}")
  list(TRANSFORM commands STRIP)
  foreach(command IN LISTS commands)
    write_command(${ARGN} ${command})
  endforeach()
endfunction()

read_help()
string(REGEX MATCH "[^\n]*" summary "${help}")
string(TOUPPER ${name} heading)
file(WRITE ${page} ".TH ${heading} 1 \"\" \"Tallyho ${version}\"\n"
                   ".SH NAME\n${name} \\- ${summary}\n.SH DESCRIPTION\n")
write_command()
execute_process(COMMAND gzip -9 --no-name --force ${page} COMMAND_ERROR_IS_FATAL ANY)
