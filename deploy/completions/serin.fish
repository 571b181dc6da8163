function __serin_complete
    set -l before (commandline -opc)
    set -l typed (commandline -ct)
    serin __complete $before[2..] "$typed" 2>/dev/null
end
complete -c serin -a '(__serin_complete)'
