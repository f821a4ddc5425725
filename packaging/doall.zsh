#compdef doall
# Completion for zsh. doall itself knows the words; where it offers none, files are offered.
local -a offers
offers=(${(f)"$(${(Q)words[1]} --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
offers=(${${offers%$'\t'}/$'\t'/:})
_describe doall offers || _files
