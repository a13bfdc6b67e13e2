# shellcheck shell=bash
# `tiezip complete` knows the commands and options.
_tiezip() {
  local word
  COMPREPLY=()
  # Bash makes a word of the = in --engine=cube.
  while IFS=$'\t' read -r word _; do
    if [[ "$word" == :files ]]; then compopt -o default 2>/dev/null; else COMPREPLY+=("${word#--*=}"); fi
  done < <(printf '%s\n' "${COMP_WORDS[@]:1:COMP_CWORD}" | sed -z 's/\n=\n$/=\n/; s/\n=\n/=/g' |
    "${1/#\~\//$HOME/}" complete 2>/dev/null)
}
complete -F _tiezip tiezip
