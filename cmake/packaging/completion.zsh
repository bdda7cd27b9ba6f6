#compdef hone hone-glslc hone-glslang hone-opt
# Completes commands and options from each program's own --help; anything else is a file name.
local -a command=($words[1])
if [[ $service == hone ]]; then
  if ((CURRENT == 2)); then
    compadd -- $($command --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
    return
  fi
  command+=($words[2])
fi
[[ $PREFIX == -* ]] || { _files; return; }
local -a flags=($($command --help 2>/dev/null | grep -oE ' --?[a-zA-Z][a-zA-Z0-9-]*=?' | sed 's/\( -[DUPIj]\)[A-Z]*$/\1/'))
compadd -S '' -- ${(M)flags:#*=}
compadd -- ${flags:#*=}
