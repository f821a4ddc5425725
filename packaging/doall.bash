# shellcheck shell=bash
# Completion for bash. doall itself knows the words; where it offers none, bash offers files.
_doall() {
    mapfile -t COMPREPLY < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f1)
}
complete -o default -F _doall doall
