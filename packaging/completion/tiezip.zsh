#compdef tiezip
# `tiezip complete` knows the commands and options.
local -a offers
offers=(${(f)"$(print -rl -- "${(@Q)words[2,CURRENT]}" | ${(Q)words[1]/#\~\//$HOME/} complete 2>/dev/null)"})
if [[ "$offers[1]" == :files ]]; then
  compset -P '--*='
  _files
else
  offers=("${(@)offers/$'\t'/:}")
  _describe tiezip offers
fi
