#compdef serin
local -a names
names=(${(f)"$(serin __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -a names || _files
