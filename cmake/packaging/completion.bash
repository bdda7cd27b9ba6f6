# Completes commands and options from each program's own --help; anything else is a file name.
_hone() {
  local word=${COMP_WORDS[COMP_CWORD]} command=("${COMP_WORDS[0]}") candidates=
  if [[ ${command[0]##*/} == hone ]]; then
    if ((COMP_CWORD == 1)); then
      candidates=$("${command[@]}" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
    else
      command+=("${COMP_WORDS[1]}")
    fi
  fi
  if [[ $word == -* ]]; then
    candidates=$("${command[@]}" --help 2>/dev/null | grep -oE '[ `]--?[a-zA-Z][a-zA-Z0-9-]*=?' | cut -c2- |
      sed 's/^\(-[DUPIj]\)[A-Z]*$/\1/' | sort -u)
  fi
  mapfile -t COMPREPLY < <(compgen -W "$candidates" -- "$word")
  if [[ ${COMPREPLY[0]:-} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}
complete -o default -F _hone hone hone-glslc hone-glslang hone-opt
