# Completion for pond in bash. Where pond has no word to offer, bash completes file names.
# shellcheck shell=bash
_pond() {
  local word=${COMP_WORDS[COMP_CWORD]} before=()
  ((COMP_CWORD == 1)) || before=("${COMP_WORDS[1]}")
  mapfile -t COMPREPLY < <("$1" --complete "${before[@]}" "$word" 2>/dev/null)
  if ((COMP_CWORD > 1 && ${#COMPREPLY[@]} > 0)); then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}
complete -o default -F _pond pond
