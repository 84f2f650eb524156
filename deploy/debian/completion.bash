# shellcheck shell=bash
# Completion for akin. It reads the program's own --help, so it never lags behind.

_akin_commands() { sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z-]*\).*/\1/p' <<<"$1"; }

_akin() {
  local command=("$1") current=$2 previous=$3 help word words
  help=$("$1" --help 2>/dev/null) || return
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    _akin_commands "$help" | grep -qxF -- "$word" || break
    command+=("$word")
    help=$("${command[@]}" --help)
  done

  if [[ $current == -* ]]; then
    words=$(sed -n 's/^  \(-[^ ]*\).*/\1/p' <<<"$help" | tr , ' ')
  elif [[ $previous == --* ]]; then
    words=$(awk -v flag="$previous" '$1 == flag && $2 ~ /^[a-z]+\|[a-z|]+$/ {print $2}' <<<"$help")
  else
    words=$(_akin_commands "$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "${words//|/ }" -- "$current")
}

# Where akin has no word to offer, the shell offers files.
complete -o default -F _akin akin
