# Completion for fish. doall itself knows the words; where it offers none, files are offered.
function __doall_offers
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    doall --complete $words[2..] "$typed" 2>/dev/null | string match -r '.+'
end
complete -c doall -n '__doall_offers >/dev/null' -f -a '(__doall_offers)'
