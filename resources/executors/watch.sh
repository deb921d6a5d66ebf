# Sourced by each of Codex's hook commands, to write to the journal what Codex says nothing of.
# It changes no outcome. $watch is this file's folder.

note() {
  printf '%s\t%s\t.codex/hooks.json\t%s\n' "$1" "$2" "$(printf %s "$3" | tr '\t\n' '  ' | cut -c 1-500)" >>"$watch/journal"
}

watched() {
  said=$(mktemp -d "$watch/hook.XXXXXX")
  cat >"$said/in"
  (command=$1; shift; eval "$command") <"$said/in" >"$said/out" 2>"$said/err"
  code=$?

  call=$(sed -n 's/.*"tool_use_id":"\([^"]*\)".*/\1/p' "$said/in")
  if [ "$code" != 0 ] && [ "$code" != 2 ]; then
    note broke "$call" "A hook exited with $code, which Codex ignores: $1: $(tail -n 3 "$said/err")"
  elif [ "$code" = 2 ] || [ -s "$said/out" ]; then
    note fired "$call"
  fi

  cat "$said/out"
  cat "$said/err" >&2
  rm -r "$said"
  return "$code"
}
