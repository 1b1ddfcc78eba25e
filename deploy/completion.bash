# Bash completion for tallyho-server and tallyho-client. It asks the program's --help each time.
_tallyho() {
  local word help choices command=("$1")
  help=$("$1" --help 2>/dev/null)
  # Only known commands are passed on, so that completing never runs anything but help.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word != -* && ${help#*Subcommands:} != "$help" && $help == *$'\n'"  $word "* ]] || break
    command+=("$word")
    help=$("${command[@]}" --help 2>/dev/null)
  done
  if [[ $2 == -* ]]; then
    choices=$(sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
  else
    choices=$(sed -n '/^Subcommands:/,$s/^  \([a-z-]\+\).*/\1/p' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$2")
}
complete -o default -F _tallyho tallyho-server tallyho-client
